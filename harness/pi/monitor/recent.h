#pragma once

#include <functional>
#include <string_view>
#include <unordered_map>

#include "harness/pi/monitor/call.h"

namespace wireproof::pi::watch {

// When each of the last few thousand keys was seen, in bounded memory however long the keys are.
class Recent {
 public:
  void note(std::string_view key, Moment now) {
    if (newer_.size() >= kGeneration) {
      older_ = std::exchange(newer_, {});
      forgotten_until_ = std::exchange(older_until_, now);
    }
    newer_[hash(key)] = now;
  }

  // 0 if the key was never seen, or has been forgotten.
  Moment seen(std::string_view key) const {
    for (const auto* generation : {&newer_, &older_}) {
      if (const auto found = generation->find(hash(key)); found != generation->end()) {
        return found->second;
      }
    }
    return 0;
  }

  bool may_have_seen_since(std::string_view key, Moment since) const {
    return forgotten_until_ > since || seen(key) > since;
  }

 private:
  static constexpr std::size_t kGeneration = 2048;
  static std::size_t hash(std::string_view key) { return std::hash<std::string_view>{}(key); }

  std::unordered_map<std::size_t, Moment> newer_;
  std::unordered_map<std::size_t, Moment> older_;
  Moment older_until_ = 0;
  Moment forgotten_until_ = 0;
};

}  // namespace wireproof::pi::watch

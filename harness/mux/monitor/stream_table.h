#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/core/event.h"

namespace wireproof::mux {

// A judge's state for each stream, in bounded memory. A cancelled stream never ends on the wire, so
// a long trace has any number of them. When the table is full it forgets them all but for their
// marks in a Bloom filter, whose only error is to excuse an id that was never there.
template <class State>
class StreamTable {
 public:
  using Key = std::pair<ConnectionId, std::string>;

  State* find(const Key& key) {
    const auto found = states_.find(key);
    return found != states_.end() ? &found->second : nullptr;
  }

  // The key must be new. Earlier results of `find` may dangle.
  State& add(const Key& key) {
    if (weight_ > kMostWeight) forget_all();
    weight_ += weight_of(key);
    return states_[key];
  }

  bool may_be_forgotten(const Key& key) const {
    if (marks_.empty()) return false;
    const auto [first, second] = marks_of(key);
    return marks_[first] && marks_[second];
  }

  void erase(const Key& key) { weight_ -= states_.erase(key) * weight_of(key); }

  // Gives each of the connection's states to `last_look` first.
  void erase_all(ConnectionId connection, const std::function<void(State&)>& last_look = {}) {
    auto entry = states_.lower_bound({connection, ""});
    while (entry != states_.end() && entry->first.first == connection) {
      if (last_look) last_look(entry->second);
      weight_ -= weight_of(entry->first);
      entry = states_.erase(entry);
    }
  }

  const std::map<Key, State>& all() const { return states_; }

 private:
  static constexpr std::size_t kMostWeight = 8U << 20U;
  static constexpr std::uint64_t kMarks = 1U << 27U;

  static std::size_t weight_of(const Key& key) { return 128 + sizeof(State) + key.second.size(); }

  static std::array<std::size_t, 2> marks_of(const Key& key) {
    const std::uint64_t hash =
        std::hash<std::string>()(key.second) + key.first * 0x9e3779b97f4a7c15U;
    return {hash % kMarks, (hash >> 32U) % kMarks};
  }

  void forget_all() {
    marks_.resize(kMarks);
    for (const auto& entry : states_) {
      for (const std::size_t mark : marks_of(entry.first)) marks_[mark] = true;
    }
    states_.clear();
    weight_ = 0;
  }

  std::map<Key, State> states_;
  std::size_t weight_ = 0;
  std::vector<bool> marks_;
};

}  // namespace wireproof::mux

#pragma once

#include <map>
#include <string>

#include "harness/core/replay.h"

namespace wireproof::pi {

// The script's variables for the recorded ids of one kind.
class IdNames {
 public:
  explicit IdNames(std::string stem) : stem_(std::move(stem)) {}

  Value capture(const Value& id) {
    return ReplayLines::term('?' + (names_[id.text()] = stem_ + std::to_string(++count_)));
  }
  // Empty for an id that was never captured.
  std::string name_of(const Value& id) const {
    const auto found = names_.find(id.text());
    return found != names_.end() ? found->second : "";
  }
  Value use(const Value& id) const {
    const std::string name = name_of(id);
    return name.empty() ? id : ReplayLines::term('$' + name);
  }

 private:
  std::string stem_;
  std::map<std::string, std::string> names_;
  std::size_t count_ = 0;
};

// The recorded server's id, for which a script has $serverId.
class ServerName {
 public:
  // Until the hello has come, any id is taken for the server's.
  Value in(Value holder) const {
    if (holder.has("serverId") && (id_.is_null() || holder["serverId"] == id_))
      holder.set("serverId", ReplayLines::term("$serverId"));
    return holder;
  }
  Value learn(const Value& hello) {
    id_ = hello["serverId"];
    return in(hello);
  }

 private:
  Value id_;
};

}  // namespace wireproof::pi

#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "harness/pi/server/application.h"

namespace wireproof::pi {

// The fixture's subscriptions, found by topic to publish and by owner to end them.
class Topics {
 public:
  using Deliver = std::function<void(ConnectionId, const std::string& id, Value update)>;

  static Value snapshot(const std::string& topic, const std::string& mode);

  void add(const Scope& owner, const std::string& id, const std::string& topic);
  void drop(const Scope& owner, const std::string& id);
  void drop_all(const Scope& owner);
  void publish(const std::string& topic, std::int64_t count, const Deliver& deliver);

 private:
  using Key = std::tuple<ConnectionId, AttachmentId, std::string>;

  std::map<Key, std::string> topic_of_;
  std::map<std::pair<std::string, Key>, std::int64_t> sequences_;
};

}  // namespace wireproof::pi

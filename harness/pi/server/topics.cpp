#include "harness/pi/server/topics.h"

namespace wireproof::pi {
namespace {

Value with_state(Value map, std::int64_t sequence) {
  map.set("sequence", sequence);
  map.set("ops", Value::array({Value::array({"r", sequence})}));
  return map;
}

}  // namespace

Value Topics::snapshot(const std::string& topic, const std::string& mode) {
  const Value member = with_state(Value::map({{"name", "n"}, {"kind", "state"}}), 0);
  const Value instance = Value::map({{"members", Value::array({member})}});
  return Value::map(
      {{"serviceId", topic}, {"mode", mode}, {"instances", Value::array({instance})}});
}

void Topics::add(const Scope& owner, const std::string& id, const std::string& topic) {
  drop(owner, id);
  const Key key{owner.connection, owner.attachment, id};
  topic_of_.emplace(key, topic);
  sequences_.emplace(std::pair(topic, key), 0);
}

void Topics::drop(const Scope& owner, const std::string& id) {
  const auto dropped = topic_of_.extract({owner.connection, owner.attachment, id});
  if (dropped) sequences_.erase({dropped.mapped(), dropped.key()});
}

void Topics::drop_all(const Scope& owner) {
  const auto first = topic_of_.lower_bound({owner.connection, owner.attachment, ""});
  const auto last = topic_of_.lower_bound({owner.connection, owner.attachment + 1, ""});
  for (auto next = first; next != last; ++next) sequences_.erase({next->second, next->first});
  topic_of_.erase(first, last);
}

void Topics::publish(const std::string& topic, std::int64_t count, const Deliver& deliver) {
  const Value update = Value::map({{"type", "state"}, {"member", "n"}});
  for (auto next = sequences_.lower_bound({topic, {}});
       next != sequences_.end() && next->first.first == topic; ++next) {
    const auto& [connection, attachment, id] = next->first.second;
    for (std::int64_t sent = 0; sent < count; ++sent) {
      deliver(connection, id, with_state(update, ++next->second));
    }
  }
}

}  // namespace wireproof::pi

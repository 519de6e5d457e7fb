#include "harness/pi/server/service_call.h"

namespace wireproof::pi {
namespace {

bool is_name(const Value& value) { return !value.text().empty(); }

bool is_instance(const Value& instance) {
  return instance.entries().size() == 2 && is_name(instance["key"]) &&
         instance["generation"].integer() >= 1;
}

bool is_control(const Value& call, std::string_view member, std::size_t arguments) {
  return call["serviceId"].text() == "$chord.service" && call["member"].text() == member &&
         call["args"].items().size() == arguments && !call.has("instance");
}

}  // namespace

bool is_service_call(const Value& call) {
  const Value* instance = call.find("instance");
  return call.entries().size() == (instance != nullptr ? 4U : 3U) && is_name(call["serviceId"]) &&
         is_name(call["member"]) && call["args"].is_array() &&
         (instance == nullptr || is_instance(*instance));
}

std::string subscribed_id(const Value& call) {
  if (!is_control(call, "subscribe", 3)) return {};
  const Value& args = call["args"];
  const std::string& mode = args.at(2).text();
  return is_name(args.at(1)) && (mode == "singleton" || mode == "keyed") ? args.at(0).text() : "";
}

std::string unsubscribed_id(const Value& call) {
  return is_control(call, "unsubscribe", 1) ? call["args"].at(0).text() : "";
}

}  // namespace wireproof::pi

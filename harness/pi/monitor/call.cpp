#include "harness/pi/monitor/call.h"

#include <algorithm>

#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/pi/server/fixture.h"

namespace wireproof::pi::watch {
namespace {

bool is_id(const Value& value) { return value.is_text() && !value.text().empty(); }

bool has_only_keys(const Value& map, std::initializer_list<std::string_view> keys) {
  return std::ranges::all_of(map.entries(), [&](const Value::Entry& entry) {
    return std::ranges::find(keys, entry.key) != keys.end();
  });
}

bool is_well_formed(const Value& body) {
  if (!has_only_keys(body, {"serviceId", "member", "args", "instance"})) return false;
  if (!is_id(body["serviceId"]) || !is_id(body["member"]) || !body["args"].is_array()) return false;
  const Value& instance = body["instance"];
  return !body.has("instance") || (has_only_keys(instance, {"key", "generation"}) &&
                                   is_id(instance["key"]) && instance["generation"].integer() > 0);
}

struct Member {
  std::string_view service;
  std::string_view name;
  // A letter an argument: id, any value, fill length, update count, mode.
  std::string_view arguments;
  Op op;
};

constexpr Member kMembers[] = {
    {"fixture", "echo", "", Op::echo},
    {"fixture", "echo", "v", Op::echo},
    {"fixture", "fill", "f", Op::fill},
    {"fixture", "where", "", Op::where},
    {"fixture", "fail", "", Op::fail},
    {"fixture", "fail", "i", Op::fail},
    {"fixture", "open", "i", Op::open},
    {"fixture", "peek", "i", Op::peek},
    {"fixture", "wait", "i", Op::wait},
    {"fixture", "hold", "i", Op::hold},
    {"fixture", "publish", "iu", Op::publish},
    {"pi.session-management", "attach", "i", Op::attach},
    {"pi.session-management", "detach", "", Op::detach},
    {"pi.session-management", "release", "i", Op::release},
    {"pi.session-management", "remove", "i", Op::remove},
    {"$chord.service", "subscribe", "iim", Op::subscribe},
    {"$chord.service", "unsubscribe", "i", Op::unsubscribe},
};

bool fits(char letter, const Value& argument) {
  if (letter == 'v') return true;
  if (letter == 'i') return is_id(argument);
  if (letter == 'm') return argument.text() == "singleton" || argument.text() == "keyed";
  return argument.is_integer() && argument.integer() >= 0 &&
         argument.integer() <= (letter == 'f' ? most_fill() : most_updates());
}

Op find_op(const Value& body, const Call& call) {
  const std::string& service = body["serviceId"].text();
  const std::string& name = body["member"].text();
  if (service == "pi.session-management" && call.target.is_route()) return Op::other;
  Op op = Op::other;
  for (const Member& member : kMembers) {
    if (member.service != service || member.name != name) continue;
    if (call.has_instance && service != "fixture") return Op::misused;
    if (std::ranges::equal(member.arguments, body["args"].items(), fits)) return member.op;
    op = Op::misused;
  }
  return op;
}

void read_arguments(const Value& args, Call& call) {
  if (call.op == Op::echo) {
    if (!args.items().empty()) call.argument = args.at(0);
  } else if (call.op == Op::subscribe || call.op == Op::unsubscribe) {
    call.subscription = args.at(0).text();
    call.name = args.at(1).text();
    call.argument = args.at(2);
  } else {
    call.name = args.at(0).text();
    call.count = args.at(call.op == Op::fill ? 0 : 1).integer();
  }
  if (call.op == Op::wait || call.op == Op::hold) call.gate = call.name;
  if ((call.op == Op::attach || call.op == Op::subscribe) && is_slow(call.name)) {
    call.gate = "ready:" + call.name;
  }
}

}  // namespace

Call read_call(const Value& request, bool fixture) {
  const Value& body = request["call"];
  Call call{.target = Target::of(request["target"]), .has_instance = body.has("instance")};
  call.op = is_well_formed(body) ? find_op(body, call) : Op::malformed;
  if (!fixture && call.op != Op::malformed && call.op < Op::attach) call.op = Op::other;
  if (call.op >= Op::echo) read_arguments(body["args"], call);
  return call;
}

std::string Response::describe() const {
  if (!ok) return "the error " + quote(code);
  return result != nullptr ? "the result " + preview(*result, 120) : "no result";
}

std::string quote(std::string_view text) { return to_json(Value(abbreviate(text, 80))); }

}  // namespace wireproof::pi::watch

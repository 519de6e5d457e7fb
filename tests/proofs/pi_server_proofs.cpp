#include "tests/proofs/proof.h"
#include "tests/proofs/tamper.h"

namespace wireproof::proofs::pi_server {
namespace {

bool is(const Event& event, std::string_view type) { return event.value["type"].text() == type; }
bool calls(const Event& event, std::string_view member) {
  return event.value["call"]["member"].text() == member;
}
bool has_code(const Event& event, std::string_view code) {
  return event.value["error"]["code"].text() == code;
}

Value with(Value map, std::string_view key, Value value) {
  map.set(key, std::move(value));
  return map;
}

// Changes an event in place; false drops it.
using Edit = std::function<bool(Tap&, ConnectionId, Event&)>;

Hooks reading(Edit edit) {
  return {.inbound = [edit = std::move(edit)](Tap& tap, ConnectionId id, Event event) {
    if (edit(tap, id, event)) tap.to_reference(id, std::move(event));
  }};
}

Hooks writing(Edit edit) {
  return {.outbound = [edit = std::move(edit)](Tap& tap, ConnectionId id, Event event) {
    if (edit(tap, id, event)) tap.to_peer(id, std::move(event));
  }};
}

Hooks both(Hooks inbound, Hooks outbound) {
  inbound.outbound = std::move(outbound.outbound);
  return inbound;
}

Hooks recoding(const char* from, const char* to) {
  return writing([=](Tap&, ConnectionId, Event& event) {
    if (has_code(event, from)) event.value.set("error", with(event.value["error"], "code", to));
    return true;
  });
}

// Keeps the last announced route in memory["route"].
Hooks noting_routes() {
  return writing([](Tap& tap, ConnectionId, Event& event) {
    if (event.value["attachment"].is_map()) tap.memory.set("route", event.value["attachment"]);
    return true;
  });
}

Proof breaks(const char* rule, const char* name, Hooks hooks) {
  return {std::string("pi.server.") + rule, name, "pi-server",
          tampered("pi-server", std::move(hooks))};
}

std::vector<Proof> connection_proofs() {
  return {
      breaks("hello", "speaks_first", reading([](Tap& tap, ConnectionId id, Event& event) {
               if (event.kind != EventKind::open) return !is(event, "hello");
               tap.to_reference(id, event);
               event = message(Value::map({{"type", "hello"}, {"version", 8}}));
               return true;
             })),
      breaks("version", "takes_newer", reading([](Tap&, ConnectionId, Event& event) {
               if (event.value["version"].integer() > 8) event.value.set("version", 8);
               return true;
             })),
      breaks("hello-first", "ignores_second_hello",
             reading([](Tap& tap, ConnectionId id, Event& event) {
               const std::string key = std::to_string(id);
               if (!is(event, "hello")) return true;
               const bool is_first = !tap.memory.has(key);
               tap.memory.set(key, true);
               return is_first;
             })),
      breaks("handshake-timeout", "waits_for_ever", {.timer = [](Tap&, TimerId) { return false; }}),
      breaks("bad-input", "closes_without_a_word", reading([](Tap&, ConnectionId, Event& event) {
               if (event.kind == EventKind::invalid) event = Event::close();
               return true;
             })),
      breaks("pipelining", "keeps_only_the_hello_of_its_chunk",
             {.raw_inbound =
                  [](Tap& tap, ConnectionId id, Event event) {
                    constexpr std::size_t kHelloFrame = 25;
                    if (event.bytes.size() > kHelloFrame && event.bytes.contains("hello")) {
                      event.bytes.resize(kHelloFrame);
                    }
                    tap.to_reference(id, std::move(event));
                  }}),
      breaks("disconnect", "overlooks_the_close", reading([](Tap&, ConnectionId, Event& event) {
               return event.kind != EventKind::close;
             })),
      breaks("draining", "internal_error", recoding("server_draining", "internal_error")),
      breaks("draining", "hello_error_at_shutdown",
             writing([](Tap& tap, ConnectionId id, Event& event) {
               if (event.kind != EventKind::close) return true;
               const Value error = Value::map({{"code", "server_draining"}, {"message", ""}});
               tap.to_peer(id, message(Value::map({{"type", "hello_error"}, {"error", error}})));
               return true;
             })),
      breaks("unsendable", "answers_with_an_error", reading([](Tap&, ConnectionId, Event& event) {
               const Value& call = event.value["call"];
               if (!calls(event, "fill") || call["args"].at(0).integer() <= 990) return true;
               event.value.set("call", with(with(call, "member", "fail"), "args", Value::array()));
               return true;
             })),
  };
}

std::vector<Proof> call_proofs() {
  return {
      breaks("one-response", "null_as_void", writing([](Tap&, ConnectionId, Event& event) {
               if (is(event, "response") && event.value["result"].is_null()) {
                 event.value.erase("result");
               }
               return true;
             })),
      breaks("one-response", "answers_twice", writing([](Tap& tap, ConnectionId id, Event& event) {
               if (has_code(event, "cancelled")) tap.to_peer(id, event);
               return true;
             })),
      breaks("call-shape", "takes_generation_0", reading([](Tap&, ConnectionId, Event& event) {
               Value call = event.value["call"];
               if (call["instance"]["generation"] != Value(0)) return true;
               call.erase("instance");
               event.value.set("call", call);
               return true;
             })),
      breaks("request-id", "drops_duplicates", writing([](Tap&, ConnectionId, Event& event) {
               return event.value["error"]["message"].text() != "The id is in use";
             })),
      breaks("wrong-server", "serves_any", reading([](Tap&, ConnectionId, Event& event) {
               const Value& own = find_role("pi-server").start_fields["serverId"];
               if (is(event, "request")) {
                 event.value.set("target", with(event.value["target"], "serverId", own));
               }
               return true;
             })),
      breaks("errors", "hides_the_code", recoding("service_not_allowed", "internal_error")),
      breaks("errors", "leaks_the_text", writing([](Tap&, ConnectionId, Event& event) {
               if (!has_code(event, "internal_error")) return true;
               event.value.set("error", with(event.value["error"], "message", "wireproof-secret"));
               return true;
             })),
      breaks("cancel", "ignored",
             reading([](Tap&, ConnectionId, Event& event) { return !is(event, "cancel"); })),
      breaks("cancel-mismatch", "overlooks_the_attachment",
             both(reading([](Tap& tap, ConnectionId, Event& event) {
                    const Value& route = tap.memory["route"];
                    if (is(event, "cancel") && route.is_map() &&
                        with(event.value["target"], "attachmentId", route["attachmentId"]) ==
                            route) {
                      event.value.set("target", route);
                    }
                    return true;
                  }),
                  noting_routes())),
      breaks("snapshot-first", "snapshot_comes_late",
             writing([](Tap& tap, ConnectionId id, Event& event) {
               if (!event.value["result"].has("instances")) return true;
               tap.after({}, [&tap, id, event] { tap.to_peer(id, event); });
               return false;
             })),
      breaks("subscription-id", "unsubscribe_does_nothing",
             reading([](Tap&, ConnectionId, Event& event) {
               if (!calls(event, "unsubscribe")) return true;
               event.value.set("call", with(event.value["call"], "args", Value::array({"none"})));
               return true;
             })),
  };
}

// Sends the reference a detach whose response the client never sees.
Hooks detaching_before(std::function<bool(const std::string& session)> applies) {
  return both(
      reading([applies = std::move(applies)](Tap& tap, ConnectionId id, Event& event) {
        const Value& call = event.value["call"];
        if (!calls(event, "attach") || !applies(call["args"].at(0).text())) return true;
        const Value detach = with(with(call, "member", "detach"), "args", Value::array());
        tap.to_reference(id, message(with(with(event.value, "id", "own"), "call", detach)));
        return true;
      }),
      writing([](Tap&, ConnectionId, Event& event) { return event.value["id"].text() != "own"; }));
}

std::vector<Proof> route_proofs() {
  return {
      breaks("attach", "announces_late", writing([](Tap& tap, ConnectionId id, Event& event) {
               if (!event.value["attachment"].is_map()) return true;
               tap.after({}, [&tap, id, event] { tap.to_peer(id, event); });
               return false;
             })),
      breaks("attach-again", "starts_afresh",
             detaching_before([](const std::string& session) { return session == "s1"; })),
      breaks("attach-unknown", "ends_the_route",
             detaching_before([](const std::string& session) { return session == "missing"; })),
      breaks("stale-attachment", "compares_only_the_session",
             both(reading([](Tap& tap, ConnectionId, Event& event) {
                    const Value& route = tap.memory["route"];
                    if (is(event, "request") && route.is_map() &&
                        event.value["target"]["sessionId"] == route["sessionId"]) {
                      event.value.set("target", route);
                    }
                    return true;
                  }),
                  noting_routes())),
      breaks("detach", "announces_before_the_calls_end",
             both(reading([](Tap& tap, ConnectionId id, Event& event) {
                    if (!calls(event, "detach") || !tap.memory["route"].is_map()) return true;
                    tap.memory = Value::map({{"told", true}});
                    tap.to_peer(id,
                                message(Value::map({{"type", "attachment"}, {"attachment", {}}})));
                    return true;
                  }),
                  writing([](Tap& tap, ConnectionId, Event& event) {
                    if (!is(event, "attachment")) return true;
                    const bool was_told = tap.memory.has("told");
                    tap.memory = Value::map({{"route", event.value["attachment"]}});
                    return !was_told;
                  }))),
      breaks("route-announced", "never_null", writing([](Tap&, ConnectionId, Event& event) {
               return !is(event, "attachment") || event.value["attachment"].is_map();
             })),
  };
}

const bool kAdded =
    add_proofs(connection_proofs()) && add_proofs(call_proofs()) && add_proofs(route_proofs());

}  // namespace
}  // namespace wireproof::proofs::pi_server

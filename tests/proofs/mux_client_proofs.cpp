#include "harness/runner/suite.h"
#include "harness/script/memory_stage.h"
#include "harness/script/player.h"
#include "tests/proofs/mux_hooks.h"
#include "tests/proofs/proof.h"

namespace wireproof::proofs::mux_client {
namespace {

using namespace mux_hooks;

Proof proof(const std::string& rule, std::string name, Hooks hooks) {
  return {rule.empty() ? "" : "mux.client." + rule, std::move(name), "mux-client",
          tampered("mux-client", std::move(hooks))};
}

// Pings are answered below the endpoint, so this fault is in the stage.
class StageWithoutPongs final : public Stage {
 public:
  const Value& start_fields() const override { return inner_.start_fields(); }
  void set_delivery(Delivery delivery) override { inner_.set_delivery(delivery); }
  void hold(ConnectionId connection, bool held) override { inner_.hold(connection, held); }
  void restart_timeout() override { inner_.restart_timeout(); }
  std::optional<StageEvent> next(bool wait) override { return inner_.next(wait); }
  void send(ConnectionId connection, Event event) override {
    if (event.kind != EventKind::ping) inner_.send(connection, std::move(event));
  }

 private:
  MemoryStage inner_{find_role("mux-client"), Value::map()};
};

std::vector<std::string> blamed_without_pongs() {
  StageWithoutPongs stage;
  const Suite suite = Suite::built_in();
  return {play(*suite.find("mux/client/pong/same-bytes")->script, stage)
              .defect.value_or(Defect())
              .rule};
}

Hooks reporting(const std::string& from, const std::string& to) {
  return {.report = [=](Tap& tap, Value event) {
    if (event["event"] == from) event.set("event", to);
    tap.report(std::move(event));
  }};
}

Hooks dropping_frames(std::string_view type) {
  return outbound([type](Tap&, ConnectionId, Event& event) { return !is(event, type); });
}

Hooks repeating_frames(std::string_view type) {
  return outbound([type](Tap& tap, ConnectionId connection, Event& event) {
    if (is(event, type)) tap.to_peer(connection, event);
    return true;
  });
}

Hooks answering_end_with(std::string_view type) {
  return inbound([type](Tap& tap, ConnectionId connection, Event& event) {
    if (is(event, "end")) tap.to_peer(connection, sibling(event, type));
    return true;
  });
}

bool uses_one_id(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  if (is(event, "open")) event.value.set("streamId", "s1");
  return true;
}

void takes_negative_zero(Tap& tap, Value command) {
  if (command["value"] == -0.0) command.set("value", 0);
  tap.command(std::move(command));
}

bool chokes_on_unknown_stream(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  if (id_of(event) == "no such stream") event = Event::data("");
  return true;
}

// Unread frames never reach the reference, as if the close had wiped them.
bool loses_unread(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  return event.kind != EventKind::message;
}

Hooks with_other_ids() {
  const auto rename = [](char from, char to) {
    return [=](Tap&, ConnectionId, Event& event) {
      if (id_of(event).starts_with(from)) event.value.set("streamId", to + id_of(event).substr(1));
      return true;
    };
  };
  return {.inbound = inbound(rename('"', 's')).inbound,
          .outbound = outbound(rename('s', '"')).outbound};
}

const bool kAdded = add_proofs({
    proof("open", "one_id", outbound(uses_one_id)),
    proof("open", "loses_items", dropping_frames("item")),
    proof("send", "negative_zero", {.command = takes_negative_zero}),
    proof("end", "twice", repeating_frames("end")),
    proof("end", "never", dropping_frames("end")),
    proof("terminal", "error_as_end", reporting("error", "end")),
    proof("terminal", "answered_with_end", answering_end_with("end")),
    proof("terminal", "answered_with_cancel", answering_end_with("cancel")),
    proof("dispose", "no_cancel", dropping_frames("cancel")),
    proof("dispose", "two_cancels", repeating_frames("cancel")),
    proof("dispose", "not_quiet", reporting("end", "lost")),
    proof("unknown-stream", "fatal", inbound(chokes_on_unknown_stream)),
    proof("invalid-frame", "ignored", dropping_inbound(EventKind::invalid)),
    proof("invalid-frame", "binary_as_text", reading_binary_as_text()),
    proof("close-code", "policy", changing_close(mux::kInvalidHostFrame, mux::kPolicyViolation)),
    proof("carrier-loss", "as_end", reporting("lost", "end")),
    proof("carrier-loss", "unnoticed", dropping_inbound(EventKind::close)),
    proof("buffered-on-close", "delivered", {}),
    proof("buffered-on-close", "lost", inbound(loses_unread)),
    proof("websocket", "ping_in_message", choking_on_ping()),
    {.rule = "mux.client.pong", .name = "none", .blamed_rules = blamed_without_pongs},
    proof("", "other_ids", with_other_ids()),
});

}  // namespace
}  // namespace wireproof::proofs::mux_client

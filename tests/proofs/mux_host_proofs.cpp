#include <algorithm>

#include "harness/mux/reference/admission.h"
#include "tests/proofs/mux_hooks.h"
#include "tests/proofs/proof.h"

namespace wireproof::proofs::mux_host {
namespace {

using namespace mux_hooks;

Proof proof(const std::string& rule, std::string name, Hooks hooks) {
  return {rule.empty() ? "" : "mux.host." + rule, std::move(name), "mux-host",
          tampered("mux-host", std::move(hooks))};
}

Event error_for(const Event& event, std::string_view code) {
  Event error = sibling(event, "error");
  error.value.set("error",
                  Value::map({{"code", code}, {"message", ""}, {"details", Value::map()}}));
  return error;
}

// True if the event's stream had been marked, which an event of this type then does.
bool was_marked(Tap& tap, const Event& event, std::string_view type) {
  const bool marked = tap.memory.has(id_of(event));
  if (is(event, type)) tap.memory.set(id_of(event), true);
  return marked;
}

Hooks with_inbox_larger_by(std::int64_t bytes) {
  return {.start = [bytes](Value& start) {
    const auto inbox = static_cast<std::int64_t>(mux::kStreamInboxBytes.in(start["limits"]));
    start.set("limits", Value::map({{"streamInboxBytes", inbox + bytes}}));
  }};
}

Hooks with_header(const std::string& name, std::string_view text) {
  return inbound([=](Tap&, ConnectionId, Event& event) {
    Value headers = event.value["headers"];
    headers.set(name, text);
    if (event.kind == EventKind::open) event.value.set("headers", headers);
    return true;
  });
}

Hooks changing_error(const std::string& key, const Value& value) {
  return outbound([=](Tap&, ConnectionId, Event& event) {
    Value error = event.value["error"];
    error.set(key, value);
    if (is(event, "error")) event.value.set("error", error);
    return true;
  });
}

bool acts_on_next_frame(Tap& tap, ConnectionId connection, Event& event) {
  if (event.kind != EventKind::invalid) return true;
  tap.after(std::chrono::milliseconds(1), [=, &tap] { tap.to_reference(connection, event); });
  return false;
}

bool refuses_large(Tap& tap, ConnectionId connection, Event& event) {
  if (event.bytes.size() > 1U << 20U) tap.to_peer(connection, Event::close(mux::kMessageTooBig));
  return true;
}

bool acknowledges_open(Tap& tap, ConnectionId connection, Event& event) {
  if (is(event, "open")) tap.to_peer(connection, sibling(event, "item"));
  return true;
}

bool ends_after_error(Tap& tap, ConnectionId connection, Event& event) {
  if (!is(event, "error")) return true;
  tap.to_peer(connection, event);
  event = sibling(event, "end");
  return true;
}

bool replaces_duplicate(Tap& tap, ConnectionId connection, Event& event) {
  if (is(event, "open")) tap.to_reference(connection, sibling(event, "cancel"));
  return true;
}

bool never_frees_id(Tap& tap, ConnectionId connection, Event& event) {
  if (was_marked(tap, event, "open") && is(event, "open"))
    tap.to_peer(connection, Event::close(mux::kPolicyViolation));
  return true;
}

bool drops_first_item_while_opening(Tap& tap, ConnectionId /*connection*/, Event& event) {
  if (event.value["endpoint"] == "fixture/late") tap.memory = true;
  return !is(event, "item") || !std::exchange(tap.memory, false).is_true();
}

bool ends_both_directions(Tap& tap, ConnectionId connection, Event& event) {
  if (!is(event, "end")) return true;
  tap.to_peer(connection, sibling(event, "end"));
  event = sibling(event, "cancel");
  return true;
}

bool drops_item_after_end(Tap& tap, ConnectionId /*connection*/, Event& event) {
  return !was_marked(tap, event, "end") || !is(event, "item");
}

bool answers_unknown_stream(Tap& tap, ConnectionId connection, Event& event) {
  if (!was_marked(tap, event, "open") && is(event, "cancel"))
    tap.to_peer(connection, error_for(event, "unknown"));
  return true;
}

bool ignores_cancel(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  return !is(event, "cancel");
}

bool answers_cancel(Tap& tap, ConnectionId connection, Event& event) {
  if (is(event, "cancel")) tap.to_peer(connection, error_for(event, "gateway/cancelled"));
  return true;
}

// The frame is encoded anew, without its white space and escapes.
bool counts_the_value(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  if (event.kind == EventKind::message) event.bytes.clear();
  return true;
}

bool reads_too_late(Tap& tap, ConnectionId /*connection*/, Event& event) {
  if (is(event, "item") && was_marked(tap, event, "item")) event.bytes += ' ';
  return true;
}

bool keeps_uplink(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  const std::string_view step = R"(["release"],)";
  const std::size_t at = event.bytes.find(step);
  if (at != std::string::npos) event = Event::data(event.bytes.erase(at, step.size()));
  return true;
}

bool skips_codec(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  if (event.value["endpoint"] == "fixture/text") event.value.set("endpoint", "fixture/run");
  return true;
}

bool ends_in_place_of_error(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  if (is(event, "error")) event = sibling(event, "end");
  return true;
}

bool reverses_keys(Tap& /*tap*/, ConnectionId /*connection*/, Event& event) {
  if (event.kind == EventKind::message) std::ranges::reverse(event.value.edit_entries());
  return true;
}

const bool kAdded = add_proofs({
    proof("admission", "any_cookie", with_header("cookie", mux::kReferenceCookie)),
    proof("admission", "any_host", with_header("host", "localhost")),
    proof("invalid-frame", "ignored", dropping_inbound(EventKind::invalid)),
    proof("invalid-frame", "wrong_code", changing_close(mux::kPolicyViolation, 1002)),
    proof("after-invalid", "acted_on", inbound(acts_on_next_frame)),
    proof("binary", "read_as_text", reading_binary_as_text()),
    proof("binary", "wrong_code", changing_close(mux::kInvalidUtf8, mux::kPolicyViolation)),
    proof("websocket", "ping_in_message", choking_on_ping()),
    proof("message-size", "read", {}),
    proof("message-size", "refused", inbound(refuses_large)),
    proof("sequence", "acknowledges", inbound(acknowledges_open)),
    proof("sequence", "end_after_error", outbound(ends_after_error)),
    proof("duplicate-open", "replaces", inbound(replaces_duplicate)),
    proof("duplicate-open", "never_free", inbound(never_frees_id)),
    proof("reuse-after-cancel", "works", {}),
    proof("reuse-after-cancel", "closes", inbound(never_frees_id)),
    proof("opening", "drops_item", inbound(drops_first_item_while_opening)),
    proof("half-close", "ends_both", inbound(ends_both_directions)),
    proof("item-after-end", "dropped", inbound(drops_item_after_end)),
    proof("unknown-stream", "answered", inbound(answers_unknown_stream)),
    proof("cancel", "ignored", inbound(ignores_cancel)),
    proof("cancel", "answered", inbound(answers_cancel)),
    proof("overflow", "a_byte_early", with_inbox_larger_by(-1)),
    proof("overflow", "a_byte_late", with_inbox_larger_by(1)),
    proof("accounting", "white_space_is_free", inbound(counts_the_value)),
    proof("burst", "read", {}),
    proof("burst", "overflows", inbound(reads_too_late)),
    proof("released-uplink", "dropped", {}),
    proof("released-uplink", "fails", inbound(keeps_uplink)),
    proof("input-invalid", "unchecked", inbound(skips_codec)),
    proof("input-invalid", "no_details", changing_error("details", Value::map())),
    proof("method-ends", "end_for_error", outbound(ends_in_place_of_error)),
    proof("method-ends", "loses_code", changing_error("code", "gateway/internal")),
    proof("dispatch", "one_code", changing_error("code", "gateway/internal")),
    proof("socket-close", "streams_live_on",
          {.inbound = dropping_inbound(EventKind::close).inbound,
           .timer = [](Tap&, TimerId) { return false; }}),
    proof("peer-gone", "wrong_code", changing_close(mux::kGoingAway, mux::kNormalClosure)),
    proof("heartbeat", "no_pings", {.timer = [](Tap&, TimerId) { return false; }}),
    proof("heartbeat", "drops_live_client", dropping_inbound(EventKind::pong)),
    proof("", "other_key_order", outbound(reverses_keys)),
    proof("", "other_messages", changing_error("message", "")),
    proof("", "binary_as_policy", changing_close(mux::kUnsupportedData, mux::kPolicyViolation)),
});

}  // namespace
}  // namespace wireproof::proofs::mux_host

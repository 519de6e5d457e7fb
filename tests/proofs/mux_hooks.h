#pragma once

#include "harness/mux/frame.h"
#include "tests/proofs/tamper.h"

// The two shapes of hook that most mux proofs have.
namespace wireproof::proofs::mux_hooks {

// It may change the event, and gives false to swallow it.
using Filter = std::function<bool(Tap&, ConnectionId, Event&)>;

inline Hooks inbound(Filter passes) {
  return {.inbound = [passes = std::move(passes)](Tap& tap, ConnectionId connection, Event event) {
    if (passes(tap, connection, event)) tap.to_reference(connection, std::move(event));
  }};
}

inline Hooks outbound(Filter passes) {
  return {.outbound = [passes = std::move(passes)](Tap& tap, ConnectionId connection, Event event) {
    if (passes(tap, connection, event)) tap.to_peer(connection, std::move(event));
  }};
}

inline Hooks dropping_inbound(EventKind kind) {
  return inbound([kind](Tap&, ConnectionId, Event& event) { return event.kind != kind; });
}

inline Hooks changing_close(int from, int to) {
  return outbound([=](Tap&, ConnectionId, Event& event) {
    if (event.kind == EventKind::close && event.code == from) event.code = to;
    return true;
  });
}

inline Hooks reading_binary_as_text() {
  return inbound([](Tap&, ConnectionId, Event& event) {
    if (event.kind == EventKind::binary) event.kind = EventKind::data;
    return true;
  });
}

// As a reader does that takes the ping for a part of the message around it.
inline Hooks choking_on_ping() {
  return inbound([](Tap& tap, ConnectionId connection, Event& event) {
    if (event.kind == EventKind::ping) tap.to_peer(connection, Event::close(mux::kProtocolError));
    return true;
  });
}

inline bool is(const Event& event, std::string_view type) {
  return event.value["type"].text() == type;
}
inline const std::string& id_of(const Event& event) { return event.value["streamId"].text(); }

// A frame of the given type for the event's stream.
inline Event sibling(const Event& event, std::string_view type) {
  return message(mux::make_frame(type, id_of(event)));
}

}  // namespace wireproof::proofs::mux_hooks

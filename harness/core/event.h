#pragma once

#include <cstdint>
#include <string_view>

#include "harness/core/value.h"

namespace wireproof {

enum class Side : std::uint8_t { client, server };

constexpr Side opposite(Side side) { return side == Side::client ? Side::server : Side::client; }
constexpr std::string_view name_of(Side side) { return side == Side::client ? "client" : "server"; }

// Connections count from 0 in the order of their opening.
using ConnectionId = std::uint64_t;

// The close code of a connection that ended with no WebSocket Close frame, as every byte stream
// does.
constexpr int kNoCloseFrame = 1006;

// Everything that can pass between two endpoints, on any transport.
enum class EventKind : std::uint8_t {
  // A connection starts with `open` from the client, then `accept` or `refuse` from the server.
  open,    // value: on a WebSocket {"path":…,"headers":{lower-case name: text}}
  accept,  // on a byte stream it is never sent, but the client still gets it
  refuse,  // code: the HTTP status, or 0 with the system's reason in bytes. Nothing follows.
  data,    // bytes: a piece of the stream, or a whole WebSocket text message (or its last fragment)
  binary,
  fragment,  // only sent: a receiver gets the whole message as `data`
  ping,
  pong,
  close,  // code. Sent: after all that is queued. Received: last, once, whoever closed first.
  mute,   // only sent: stop reading, but still notice the close

  // Made of `data` by WireReader.
  message,  // value
  invalid,

  // Between Wireproof and a candidate's adapter.
  command,  // value: {"op":"NAME",…}
  report,   // value: {"event":"NAME",…}
};

// The kind's keyword in a script.
std::string_view name_of(EventKind kind);

struct Event {
  EventKind kind = EventKind::data;
  Bytes bytes{};
  int code = 0;
  Value value{};

  static Event data(Bytes bytes) { return {.kind = EventKind::data, .bytes = std::move(bytes)}; }
  static Event close(int code = kNoCloseFrame) { return {.kind = EventKind::close, .code = code}; }
};

}  // namespace wireproof

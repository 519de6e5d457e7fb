#include "harness/mux/monitor/client_judge.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof::mux {

Ruling ClientJudge::observe(const Observation& seen) {
  Socket& socket = sockets_[seen.connection];
  if (ends_socket(seen)) {
    Ruling ruling = seen.from == Side::client ? client_closed(seen, socket) : std::nullopt;
    streams_.erase_all(seen.connection);
    sockets_.erase(seen.connection);
    return ruling;
  }
  if (seen.from == Side::client) {
    if (seen.kind == EventKind::invalid) socket.is_opaque = true;
    return seen.kind == EventKind::message ? client_sent(seen, socket) : std::nullopt;
  }
  socket.got_fatal |= is_fatal(seen);
  socket.got_stray |= seen.kind == EventKind::message &&
                      streams_.find({seen.connection, seen.value["streamId"].text()}) == nullptr;
  socket.got_doubtful |= is_doubtful(seen);
  socket.got_invalid_utf8 |= seen.kind == EventKind::invalid && !is_utf8(seen.bytes);
  return std::nullopt;
}

// Any frame may cross the host's last one, so only the client's own frames count against it.
Ruling ClientJudge::client_sent(const Observation& seen, const Socket& socket) {
  const StreamTable<Stream>::Key key{seen.connection, seen.value["streamId"].text()};
  const auto breach = [&](std::string_view rule, std::string_view why) {
    return Breach{rule, fmt::format("the client sent {} {}", preview(seen.value), why)};
  };
  const FrameType type = type_of(seen.value);
  Stream* stream = streams_.find(key);
  if (type == FrameType::open) {
    if (stream == nullptr) {
      streams_.add(key);
      return std::nullopt;
    }
    *stream = {};
    return breach("mux.client.open", "with an id that it had used before");
  }
  if (stream == nullptr) {
    if (socket.is_opaque || streams_.may_be_forgotten(key)) return std::nullopt;
    return breach("mux.client.open", "for a stream that it had not opened");
  }
  if (type == FrameType::item && stream->has_ended)
    return breach("mux.client.send", "after its end");
  if (type == FrameType::end && std::exchange(stream->has_ended, true)) {
    return breach("mux.client.end", "a second time");
  }
  if (type == FrameType::cancel && std::exchange(stream->is_cancelled, true)) {
    return breach("mux.client.dispose", "a second time");
  }
  return std::nullopt;
}

Ruling ClientJudge::client_closed(const Observation& seen, const Socket& socket) {
  if (seen.code == kInvalidHostFrame) {
    if (socket.got_fatal || socket.got_doubtful) return std::nullopt;
    return Breach{socket.got_stray ? "mux.client.unknown-stream" : "mux.client.invalid-frame",
                  "the client closed with 4002, but every frame was valid"};
  }
  // Invalid UTF-8 is the WebSocket library's to refuse, in its own way.
  if (!socket.got_fatal || socket.got_invalid_utf8) return std::nullopt;
  return Breach{"mux.client.close-code",
                fmt::format("the client closed with {}, not 4002", seen.code)};
}

Ruling ClientJudge::owed() const {
  for (const auto& [connection, socket] : sockets_) {
    if (!socket.got_fatal) continue;
    return Breach{"mux.client.invalid-frame", "the client did not close after an invalid message",
                  connection};
  }
  return std::nullopt;
}

}  // namespace wireproof::mux

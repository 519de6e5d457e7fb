#include "harness/mux/monitor/host_judge.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof::mux {
namespace {

constexpr std::size_t kPortableMessageBytes = 1U << 20U;

}  // namespace

HostJudge::HostJudge(const MonitorConfig& config)
    : has_fixture_(config.fixture), inbox_bytes_(kStreamInboxBytes.in(config.start["limits"])) {}

Ruling HostJudge::observe(const Observation& seen) {
  Socket& socket = sockets_[seen.connection];
  if (ends_socket(seen)) {
    Ruling ruling = seen.from == Side::server ? host_closed(seen, socket) : std::nullopt;
    drop_socket(seen.connection);
    return ruling;
  }
  if (seen.from == Side::client) {
    client_sent(seen, socket);
    return std::nullopt;
  }
  socket.is_accepted = true;
  if (seen.kind == EventKind::ping) ++socket.pings;
  if (seen.kind == EventKind::invalid) socket.is_opaque = true;
  return seen.kind == EventKind::message ? host_sent(seen, socket) : std::nullopt;
}

void HostJudge::observe_command(const Value& command) {
  if (command["op"].text() != "dispose-peer") return;
  peer_is_gone_ = true;
  for (auto& [connection, socket] : sockets_) {
    if (!socket.is_accepted) continue;
    require_close(socket, {"mux.host.peer-gone", "1001, as its Peer is gone"}, {kGoingAway});
  }
}

void HostJudge::require_close(Socket& socket, Breach breach, std::initializer_list<int> codes) {
  socket.close_codes.insert(codes);
  if (!socket.due_close) socket.due_close = std::move(breach);
}

void HostJudge::client_sent(const Observation& seen, Socket& socket) {
  if (seen.bytes.size() > kPortableMessageBytes) socket.close_codes.insert(kMessageTooBig);
  if (seen.kind == EventKind::mute) socket.is_muted = true;
  if (seen.kind == EventKind::ping || seen.kind == EventKind::pong) {
    socket.last_rule = "mux.host.websocket";
  }
  if (is_doubtful(seen)) {
    socket.close_codes.insert(kPolicyViolation);
    if (seen.kind == EventKind::invalid) socket.is_opaque = gates_.any_is_possible = true;
  }
  if (seen.kind == EventKind::message) {
    type_of(seen.value) == FrameType::open ? client_opened(seen, socket)
                                           : client_continued(seen, socket);
  } else if (seen.kind == EventKind::binary) {
    require_close(socket, {"mux.host.binary", "1003 or 1008 after a binary message"},
                  {kUnsupportedData, kPolicyViolation});
  } else if (is_fatal(seen) && !is_utf8(seen.bytes)) {
    require_close(socket, {"mux.host.binary", "1007 after invalid UTF-8"}, {kInvalidUtf8});
  } else if (is_fatal(seen)) {
    const std::string why =
        fmt::format("1008 after an invalid frame ({}: {})", seen.fault.rule, seen.fault.message);
    require_close(socket, {"mux.host.invalid-frame", why}, {kPolicyViolation});
  }
}

void HostJudge::client_opened(const Observation& seen, Socket& socket) {
  const Key key{seen.connection, seen.value["streamId"].text()};
  CallPlan plan = has_fixture_ ? plan_call(seen.value) : CallPlan{.is_specified = false};
  plan.is_specified = plan.is_specified && !is_doubtful(seen);
  socket.last_rule = plan.refusal ? "mux.host.method-ends" : "mux.host.invalid-frame";
  if (key.second == socket.freed_id) socket.last_rule = "mux.host.duplicate-open";
  if (Stream* earlier = streams_.find(key)) {
    const bool is_surely_live = earlier->forecast && !earlier->is_cancelled && !socket.is_opaque &&
                                !earlier->forecast->may_finish(gates_);
    if (is_surely_live && !socket.due_close) {
      socket.due_close = {"mux.host.duplicate-open",
                          "1008 after a second open of " + preview(key.second, 100)};
      socket.is_due_to_duplicate = true;
    }
    socket.close_codes.insert(kPolicyViolation);
    *earlier = {.is_ambiguous = true};
  } else if (streams_.may_be_forgotten(key)) {
    socket.close_codes.insert(kPolicyViolation);
  } else {
    streams_.add(key) = {
        .forecast = plan.is_specified ? std::make_unique<Forecast>(plan, inbox_bytes_) : nullptr,
        .is_after_invalid = socket.due_close && !socket.is_due_to_duplicate && !peer_is_gone_};
  }
  if (has_fixture_) note_gates(seen.connection, plan);
}

void HostJudge::note_gates(ConnectionId connection, const CallPlan& plan) {
  bool has_new_gate = !plan.is_specified && plan.endpoint.starts_with("fixture/");
  gates_.any_is_possible |= has_new_gate;
  for (const FixtureStep& step : plan.steps) {
    if (step.kind != StepKind::open && step.kind != StepKind::finally) continue;
    has_new_gate |= gates_.possible.insert(step.name).second;
  }
  // This open may overtake a duplicate on another socket, and let the first stream finish in time.
  for (auto& [other, socket] : sockets_) {
    if (has_new_gate && other != connection && std::exchange(socket.is_due_to_duplicate, false)) {
      socket.due_close.reset();
    }
  }
}

void HostJudge::client_continued(const Observation& seen, Socket& socket) {
  Stream* stream = streams_.find({seen.connection, seen.value["streamId"].text()});
  socket.last_rule = "mux.host.unknown-stream";
  if (stream == nullptr) socket.stray_id = seen.value["streamId"].text();
  if (stream == nullptr || stream->is_cancelled) return;
  const FrameType type = type_of(seen.value);
  stream->is_cancelled = type == FrameType::cancel;
  if (is_doubtful(seen)) stream->forecast.reset();
  socket.last_rule = stream->is_cancelled ? "mux.host.cancel" : "mux.host.half-close";
  if (type == FrameType::item) {
    socket.last_rule =
        seen.bytes.size() > inbox_bytes_ ? "mux.host.overflow" : "mux.host.invalid-frame";
  }
  if (!stream->forecast) return;
  if (type == FrameType::item) stream->forecast->sent_item(value_of(seen.value), seen.bytes);
  if (type == FrameType::end) stream->forecast->sent_end();
  if (type == FrameType::cancel && !socket.is_opaque)
    stream->forecast->stop(gates_, "mux.host.cancel");
}

Ruling HostJudge::host_sent(const Observation& seen, Socket& socket) {
  const Key key{seen.connection, seen.value["streamId"].text()};
  Stream* stream = streams_.find(key);
  if (socket.is_opaque || peer_is_gone_) return std::nullopt;
  if (stream == nullptr) {
    if (streams_.may_be_forgotten(key)) return std::nullopt;
    const std::string_view rule =
        key.second == socket.stray_id ? "mux.host.unknown-stream" : "mux.host.sequence";
    return Breach{
        socket.due_close ? socket.due_close->rule : rule,
        fmt::format("the host sent {} for a stream that is not live", preview(seen.value))};
  }
  if (stream->is_ambiguous) return std::nullopt;
  Ruling ruling;
  if (std::exchange(stream->is_after_invalid, false)) {
    ruling = {"mux.host.after-invalid", "the host answered an open that followed an invalid frame"};
  } else if (stream->forecast) {
    ruling = stream->forecast->judge(seen.value, stream->is_cancelled, gates_);
    if (ruling && socket.due_close) ruling->rule = socket.due_close->rule;
  }
  if (ruling) stream->forecast.reset();
  if (type_of(seen.value) == FrameType::item) return ruling;
  if (stream->forecast) stream->forecast->stop(gates_, "mux.host.method-ends");
  streams_.erase(key);
  socket.freed_id = key.second;
  return ruling;
}

Ruling HostJudge::host_closed(const Observation& seen, const Socket& socket) const {
  if (seen.kind == EventKind::refuse || socket.close_codes.contains(seen.code) || socket.is_muted) {
    return std::nullopt;
  }
  // Only with the fixture is it known that the host has no reason of its own, such as a shutdown.
  const bool may_leave = !has_fixture_ || (peer_is_gone_ && !socket.due_close);
  const bool blames_client =
      seen.code == kPolicyViolation || seen.code == kUnsupportedData || seen.code == kInvalidUtf8;
  const bool is_leaving = seen.code == kGoingAway || seen.code == kNoCloseFrame;
  if (may_leave && (socket.due_close ? is_leaving : !blames_client)) return std::nullopt;
  std::string what = fmt::format("the host closed the socket with {}", seen.code);
  if (seen.code == kNoCloseFrame) what = "the socket closed with no Close frame";
  if (!seen.bytes.empty()) what += fmt::format(" ({})", seen.bytes);
  if (socket.due_close)
    return Breach{socket.due_close->rule, what + ", not with " + socket.due_close->message};
  return Breach{rule_of_needless_close(seen.code, socket),
                what + ", though the client had given it no cause"};
}

std::string_view HostJudge::rule_of_needless_close(int code, const Socket& socket) {
  if (code == kProtocolError || code == kInvalidUtf8) return "mux.host.websocket";
  return code == kNoCloseFrame && socket.pings >= 2 ? "mux.host.heartbeat" : socket.last_rule;
}

void HostJudge::drop_socket(ConnectionId connection) {
  streams_.erase_all(connection, [&](Stream& stream) {
    if (stream.forecast) stream.forecast->stop(gates_, "mux.host.socket-close");
  });
  sockets_.erase(connection);
}

Ruling HostJudge::owed() const {
  for (const auto& [connection, socket] : sockets_) {
    if (!socket.due_close || socket.is_muted) continue;
    return Breach{socket.due_close->rule,
                  "the host did not close with " + socket.due_close->message, connection};
  }
  for (const auto& [key, stream] : streams_.all()) {
    const Socket& socket = sockets_.at(key.first);
    if (!stream.forecast || stream.is_cancelled || socket.is_muted || socket.is_opaque ||
        peer_is_gone_)
      continue;
    if (const Ruling debt = stream.forecast->owed(gates_)) {
      return Breach{
          debt->rule,
          fmt::format("stream {} did not get {}", preview(key.second, 100), debt->message),
          key.first};
    }
  }
  return std::nullopt;
}

std::uint32_t HostJudge::feature(const Observation& seen) {
  const Stream* stream = streams_.find({seen.connection, seen.value["streamId"].text()});
  if (stream == nullptr) return 0;
  const std::uint32_t state = stream->forecast ? stream->forecast->feature(gates_) + 1 : 0;
  return 1 + state * 3 +
         (stream->is_ambiguous ? 2 : static_cast<std::uint32_t>(stream->is_cancelled));
}

}  // namespace wireproof::mux

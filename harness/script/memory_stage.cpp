#include "harness/script/memory_stage.h"

namespace wireproof {
namespace {

constexpr std::string_view kMemoryAuthority = "127.0.0.1:1";
constexpr std::chrono::seconds kMemoryTimeout(10);

}  // namespace

MemoryStage::MemoryStage(const Role& role, const Limits& limits, const EndpointFactory& make)
    : role_(role) {
  const std::string url = std::string(is_websocket() ? "ws://" : "tcp://")
                              .append(kMemoryAuthority)
                              .append(role.protocol->websocket_path);
  const Value request = start_request(role, url, limits);
  start_fields_ = overlaid(request, role.reference_reply);
  endpoint_ = (make ? make : role.make_reference)(request, outbox_);
}

Event MemoryStage::opening(const Value& options) const {
  Event open{.kind = EventKind::open};
  if (!is_websocket()) return open;
  Value headers =
      overlaid(Value::map({{"host", kMemoryAuthority}}), upgrade_headers(start_fields_, options));
  std::erase_if(headers.edit_entries(),
                [](const Value::Entry& header) { return header.value.is_null(); });
  open.value =
      Value::map({{"path", role_.protocol->websocket_path}, {"headers", std::move(headers)}});
  return open;
}

void MemoryStage::send(ConnectionId connection, Event event) {
  Pipe& pipe = pipes_[connection];
  if (event.kind == EventKind::command) {
    endpoint_->on_command(event.value);
  } else if (pipe.closed) {
    return;
  } else if (event.kind == EventKind::open) {
    to_endpoint_.push_back({connection, opening(event.value)});
  } else if (event.kind == EventKind::mute) {
    pipe.muted = true;
  } else if (event.kind == EventKind::fragment || event.kind == EventKind::data) {
    pipe.unsent += event.bytes;
    if (event.kind == EventKind::data && !pipe.held)
      send_data(connection, std::exchange(pipe.unsent, {}));
  } else {
    if (event.kind == EventKind::ping)
      to_script_.push_back({connection, {EventKind::pong, event.bytes}});
    if (event.kind == EventKind::close) hold(connection, false);
    if (event.kind == EventKind::close && !pipe.closed)
      to_script_.push_back({connection, Event::close(event.code)});
    if (pipe.closed) return;
    pipe.closed = event.kind == EventKind::close || event.kind == EventKind::refuse;
    to_endpoint_.push_back({connection, std::move(event)});
  }
  run_endpoint();
}

void MemoryStage::hold(ConnectionId connection, bool held) {
  if (is_websocket()) return;
  Pipe& pipe = pipes_[connection];
  pipe.held = held;
  if (held || pipe.unsent.empty() || pipe.closed) return;
  send_data(connection, std::exchange(pipe.unsent, {}));
  run_endpoint();
}

void MemoryStage::send_data(ConnectionId connection, std::string_view bytes) {
  for (const std::string_view piece :
       cut_for(is_websocket() ? Delivery::whole : delivery_, bytes)) {
    to_endpoint_.push_back({connection, Event::data(Bytes(piece))});
  }
}

void MemoryStage::run_endpoint() {
  while (!to_endpoint_.empty()) {
    const StageEvent next = std::move(to_endpoint_.front());
    to_endpoint_.pop_front();
    endpoint_->on_event(next.connection, next.event);
  }
}

void MemoryStage::restart_timeout() { deadline_ = now_ + kMemoryTimeout; }

std::optional<StageEvent> MemoryStage::next(bool wait) {
  run_endpoint();
  while (wait && to_script_.empty() && !timers_.empty() && timers_.begin()->first <= deadline_) {
    const auto timer = timers_.extract(timers_.begin());
    now_ = timer.key();
    endpoint_->on_timer(timer.mapped());
    run_endpoint();
  }
  if (to_script_.empty()) return std::nullopt;
  StageEvent event = std::move(to_script_.front());
  to_script_.pop_front();
  return event;
}

void MemoryStage::EndpointSide::send(ConnectionId connection, Event event) {
  Pipe& pipe = stage_.pipes_[connection];
  if (pipe.closed) return;
  if (event.kind == EventKind::close || event.kind == EventKind::refuse) {
    pipe.closed = true;
    if (!stage_.is_websocket()) event = Event::close();
    stage_.to_endpoint_.push_back(
        {connection, Event::close(event.kind == EventKind::close ? event.code : kNoCloseFrame)});
  } else if (pipe.muted) {
    return;
  } else if (event.kind == EventKind::ping) {
    stage_.to_endpoint_.push_back({connection, {EventKind::pong, event.bytes}});
  }
  stage_.to_script_.push_back({connection, std::move(event)});
}

ConnectionId MemoryStage::EndpointSide::connect() {
  stage_.to_script_.push_back({stage_.next_connection_, stage_.opening({})});
  return stage_.next_connection_++;
}

void MemoryStage::EndpointSide::set_timer(TimerId timer, std::chrono::milliseconds delay) {
  // At least a tick, so that a timer that sets itself again still reaches the deadline.
  stage_.timers_.emplace(stage_.now_ + std::max(delay, std::chrono::milliseconds(1)), timer);
}

void MemoryStage::EndpointSide::report(Value event) {
  stage_.to_script_.push_back({0, {.kind = EventKind::report, .value = std::move(event)}});
}

}  // namespace wireproof

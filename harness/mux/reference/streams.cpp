#include "harness/mux/reference/streams.h"

namespace wireproof::mux {

bool HostStreams::receive(ConnectionId connection, const Value& frame, std::size_t message_bytes) {
  const Key key{connection, frame["streamId"].text()};
  const FrameType type = type_of(frame);
  const auto found = streams_.find(key);
  if (type == FrameType::open) {
    if (found != streams_.end()) return false;
    streams_.emplace(key, Stream{plan_call(frame), Inbox(inbox_bytes_)});
  } else if (found == streams_.end()) {
    return true;
  } else if (type == FrameType::cancel) {
    remove(key);
  } else if (type == FrameType::end) {
    found->second.inbox.end();
  } else if (const auto code = found->second.inbox.push(value_of(frame), message_bytes);
             !code.empty()) {
    fail(key, {std::string(code), Value::map({{"endpoint", found->second.plan.endpoint}})});
  }
  ready_.push_back(key);
  run_ready();
  return true;
}

void HostStreams::abort_all(ConnectionId connection) {
  auto stream = streams_.lower_bound({connection, ""});
  while (stream != streams_.end() && stream->first.first == connection) {
    remove(Key(stream++->first));
  }
  run_ready();
}

void HostStreams::run_ready() {
  while (!ready_.empty()) {
    const Key key = std::move(ready_.front());
    ready_.pop_front();
    if (const auto found = streams_.find(key); found != streams_.end()) run(key, found->second);
  }
}

void HostStreams::run(const Key& key, Stream& stream) {
  const CallPlan& plan = stream.plan;
  if (plan.refusal) return fail(key, *plan.refusal);
  if (plan.opening_gate && !pass_gate(key, stream, *plan.opening_gate)) return;
  for (; stream.next_step < plan.steps.size(); ++stream.next_step) {
    if (perform(key, stream, plan.steps[stream.next_step]) != Progress::next_step) return;
  }
  outbox_.send(key.first, text_message(make_frame("end", key.second)));
  remove(key);
}

HostStreams::Progress HostStreams::perform(const Key& key, Stream& stream,
                                           const FixtureStep& step) {
  switch (step.kind) {
    case StepKind::yield:
      outbox_.send(key.first, text_message(make_item(key.second, step.value)));
      break;
    case StepKind::read:
    case StepKind::echo:
      return echo(key, stream, step.kind == StepKind::read);
    case StepKind::wait:
      return pass_gate(key, stream, step.name) ? Progress::next_step : Progress::blocked;
    case StepKind::open:
      open_gate(step.name);
      break;
    case StepKind::finally:
      stream.last_gates.push_back(step.name);
      break;
    case StepKind::release:
      stream.inbox.release();
      break;
    case StepKind::fail:
      fail(key, {step.name, step.value.value_or(Value::map())});
      return Progress::over;
  }
  return Progress::next_step;
}

HostStreams::Progress HostStreams::echo(const Key& key, Stream& stream, bool only_one) {
  while (stream.inbox.has_item()) {
    const ItemValue item = stream.inbox.pop();
    if (!stream.plan.takes(item)) {
      fail(key, stream.plan.refused_item());
      return Progress::over;
    }
    outbox_.send(key.first, text_message(make_item(key.second, item)));
    if (only_one) return Progress::next_step;
  }
  return stream.inbox.has_ended() ? Progress::next_step : Progress::blocked;
}

bool HostStreams::pass_gate(const Key& key, Stream& stream, const std::string& gate) {
  if (open_gates_.contains(gate)) return true;
  stream.awaited_gate = gate;
  waiters_[gate].insert(key);
  return false;
}

void HostStreams::open_gate(const std::string& gate) {
  open_gates_.insert(gate);
  if (auto waiting = waiters_.extract(gate)) {
    ready_.insert(ready_.end(), waiting.mapped().begin(), waiting.mapped().end());
  }
}

void HostStreams::fail(const Key& key, const Failure& failure) {
  Value frame = make_frame("error", key.second);
  frame.set("error", Value::map({{"code", failure.code},
                                 {"message", "the stream failed with " + failure.code},
                                 {"details", failure.details}}));
  outbox_.send(key.first, text_message(frame));
  remove(key);
}

void HostStreams::remove(const Key& key) {
  const auto node = streams_.extract(key);
  const Stream& stream = node.mapped();
  const auto waiting = stream.awaited_gate ? waiters_.find(*stream.awaited_gate) : waiters_.end();
  if (waiting != waiters_.end()) {
    waiting->second.erase(key);
    if (waiting->second.empty()) waiters_.erase(waiting);
  }
  for (const std::string& gate : stream.last_gates) open_gate(gate);
}

}  // namespace wireproof::mux

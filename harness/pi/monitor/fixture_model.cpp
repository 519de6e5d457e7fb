#include "harness/pi/monitor/fixture_model.h"

#include <algorithm>

namespace wireproof::pi::watch {
namespace {

std::optional<std::string> after(std::string_view prefix, const std::string& name) {
  if (!name.starts_with(prefix)) return std::nullopt;
  return name.substr(prefix.size());
}

// A release opens its gate only if the library also closes the session.
std::optional<std::string> gate_opened_by(const Call& call) {
  if (call.op == Op::open) return call.name;
  if (call.op == Op::release || call.op == Op::remove) return "end:" + call.name;
  return std::nullopt;
}

}  // namespace

void FixtureModel::on_sent(Call& call) {
  if (const auto opened = gate_opened_by(call)) {
    ++gates_[*opened].openers;
    any_session_may_end_ |= opened->starts_with("end:");
  }
  if (!call.gate.empty()) {
    Gate& gate = gates_[call.gate];
    ++gate.callers;
    gate.caller_sum += call.sent;
    if (call.target.is_route()) ++sessions_[call.target.session].calls_at_gate[call.gate];
    if (call.op == Op::attach && gate.open_since == 0) shut_attach_gates_.insert(call.gate);
  }
  if (call.op == Op::attach) sessions_[call.name].was_asked_for = true;
  if (call.op == Op::publish) topics_[call.name].under_way += call.count;
  if (call.op == Op::subscribe) call.updates_before = surely_published(call.name);
}

void FixtureModel::on_refused(const Call& call) {
  if (const auto opened = gate_opened_by(call)) --gates_[*opened].openers;
  if (!call.gate.empty()) {
    Gate& gate = gates_[call.gate];
    --gate.callers;
    gate.caller_sum -= call.sent;
  }
  if (call.op == Op::publish) topics_[call.name].under_way -= call.count;
  leave_session(call);
}

void FixtureModel::on_succeeded(const Call& call, const Response& response, Moment now) {
  if (const auto opened = gate_opened_by(call); opened && call.op != Op::release)
    set_open(*opened, now);
  if (call.op == Op::peek && response.result && response.result->is_true()) {
    set_open(call.name, now);
  }
  if (!call.gate.empty()) set_open(call.gate, now);
  if (call.op == Op::publish) {
    topics_[call.name].under_way -= call.count;
    topics_[call.name].done += call.count;
  }
  leave_session(call);
}

void FixtureModel::on_abandoned(const Call& call) {
  if (call.op == Op::publish) {
    topics_[call.name].under_way -= call.count;
    topics_[call.name].abandoned += call.count;
  }
  if (call.is_abortable()) leave_session(call);
}

void FixtureModel::on_abort(const Call& call, bool surely) {
  if (call.gate.empty()) return;
  Gate& gate = gates_[call.gate];
  gate.may_abort = true;
  // A library need not pass an attach's abort on to the session.
  if (surely && call.op != Op::attach && (gate.starter == 0 || gate.starter == call.sent)) {
    gate.aborted = call.sent;
    gate.was_cancelled = call.cancelled;
  }
}

void FixtureModel::leave_session(const Call& call) {
  if (call.gate.empty() || !call.target.is_route()) return;
  auto& calls_at_gate = sessions_[call.target.session].calls_at_gate;
  if (--calls_at_gate[call.gate] == 0) calls_at_gate.erase(call.gate);
}

void FixtureModel::set_open(const std::string& name, Moment now) {
  Gate& gate = gates_[name];
  if (gate.open_since != 0) return;
  gate.open_since = now;
  shut_attach_gates_.erase(name);
  const auto entered_name = after("started:", name);
  if (!entered_name || gate.openers > 0) return;
  Gate& entered = gates_[*entered_name];
  if (entered.callers != 1) return;
  entered.starter = entered.caller_sum;
  const Topic topic = find_topic(after("ready:", *entered_name).value_or(""));
  entered.updates_at_start = topic.done + topic.under_way;
}

const FixtureModel::Gate& FixtureModel::find_gate(const std::string& name) const {
  static constexpr Gate kUntouched;
  const auto found = gates_.find(name);
  return found != gates_.end() ? found->second : kUntouched;
}

bool FixtureModel::may_be_open(const std::string& gate) const {
  if (find_gate(gate).openers > 0 || open_since(gate) != 0) return true;
  if (const auto entered = after("started:", gate)) return find_gate(*entered).callers > 0;
  if (const auto left = after("aborted:", gate)) {
    // A library may also abort the calls of a dead session, and a call that has finished.
    const Gate& state = find_gate(*left);
    return state.callers > 0 && (state.may_abort || any_session_may_end_ || may_be_open(*left));
  }
  const auto session = sessions_.find(after("released:", gate).value_or(""));
  return session != sessions_.end() && session->second.was_asked_for;
}

bool FixtureModel::will_open(const std::string& gate) const {
  if (open_since(gate) != 0) return true;
  if (const auto left = after("aborted:", gate)) {
    const Gate& state = find_gate(*left);
    return state.starter != 0 && state.aborted == state.starter && !may_be_open(*left);
  }
  const auto session = sessions_.find(after("released:", gate).value_or(""));
  return session != sessions_.end() && session->second.was_left && can_drain(session->first);
}

bool FixtureModel::was_cancelled(const std::string& gate) const {
  return find_gate(after("aborted:", gate).value_or("")).was_cancelled;
}

Moment FixtureModel::started_since(const Call& call) const {
  const bool is_starter = !call.gate.empty() && find_gate(call.gate).starter == call.sent;
  return is_starter ? open_since("started:" + call.gate) : 0;
}

bool FixtureModel::can_drain(const std::string& session) const {
  const auto found = sessions_.find(session);
  return shut_attach_gates_.empty() &&
         (found == sessions_.end() ||
          std::ranges::all_of(found->second.calls_at_gate,
                              [&](const auto& entry) { return open_since(entry.first) != 0; }));
}

FixtureModel::Topic FixtureModel::find_topic(const std::string& name) const {
  const auto found = topics_.find(name);
  return found != topics_.end() ? found->second : Topic{};
}

std::int64_t FixtureModel::surely_published(const std::string& topic) const {
  return find_topic(topic).done;
}

std::int64_t FixtureModel::possibly_published(const std::string& topic) const {
  const Topic counts = find_topic(topic);
  return counts.done + counts.under_way + counts.abandoned;
}

std::int64_t FixtureModel::updates_missed(const Call& subscribe) const {
  if (started_since(subscribe) != 0) return find_gate(subscribe.gate).updates_at_start;
  const Topic counts = find_topic(subscribe.name);
  return counts.done + counts.under_way;
}

}  // namespace wireproof::pi::watch

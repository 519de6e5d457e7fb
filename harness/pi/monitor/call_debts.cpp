// What a server must still send on a connection, with no further input.
#include <fmt/core.h>

#include <algorithm>

#include "harness/pi/monitor/call_watch.h"

namespace wireproof::pi::watch {

bool CallWatch::is_surely_refused(const Call& call) const {
  return call.op == Op::malformed || is_for_other_server(call) ||
         (call.op != Op::ambiguous && call.target.is_route() && !routes_.may_have_had(call));
}

void CallWatch::add_gates_to_start(GateSet& gates) const {
  if (!context_.fixture || is_doomed()) return;
  for (const auto& [id, namesakes] : pending_) {
    const Call& call = namesakes.front();
    if (call.gate.empty() || !call.may_run || call.may_be_duplicate || call.cancelled) continue;
    if (call.op == Op::attach || (call.op == Op::subscribe && subscriptions_.may_be_taken(call))) {
      continue;
    }
    if (!call.target.is_route() || (!routes_.is_changing() && routes_.surely_holds(call.target))) {
      gates.insert("started:" + call.gate);
    }
  }
}

// Whether the call ends by itself once it has its turn.
bool CallWatch::can_finish(const Call& call, const GateSet& starting) const {
  if (!call.may_run) return true;
  const FixtureModel& model = context_.model;
  // The session's end, or its removal, may be waiting for any connection's calls.
  if (call.op == Op::release || call.op == Op::remove ||
      (call.op == Op::attach && model.may_have_ended(call.name))) {
    if (!model.can_drain(call.name)) return false;
  }
  return call.gate.empty() || (call.cancelled && call.is_abortable()) ||
         model.will_open(call.gate) || starting.contains(call.gate);
}

// Whether a change of route, and all that queues behind one, may have to wait for more input.
bool CallWatch::has_stuck_call(const GateSet& starting) const {
  return std::ranges::any_of(pending_, [&](const auto& entry) {
    return std::ranges::any_of(entry.second, [&](const Call& call) {
      return (call.target.is_route() || call.op == Op::attach) && !can_finish(call, starting);
    });
  });
}

bool CallWatch::is_due(const Call& call, const GateSet& starting, bool stuck) const {
  if (call.op == Op::malformed || is_for_other_server(call)) return true;
  if (!context_.fixture) return is_surely_refused(call) && !routes_.is_changing();
  const bool queues = call.target.is_route() || call.changes_route();
  if (stuck && queues && (call.op == Op::attach || context_.model.started_since(call) == 0)) {
    return false;
  }
  return can_finish(call, starting);
}

Complaint CallWatch::unanswered(const std::string& id, const Call& call) const {
  const auto complaint = [&](std::string_view rule, std::string_view why) {
    return Complaint{rule, fmt::format("request {} got no response{}", quote(id), why)};
  };
  if (call.may_overflow && call.op == Op::fill) {
    return complaint("pi.server.unsendable", ", and the connection stayed open");
  }
  if (call.cancelled && !call.gate.empty() && !context_.model.will_open(call.gate)) {
    return complaint("pi.server.cancel", " after its cancel");
  }
  if (call.gate.starts_with("aborted:")) {
    return complaint(
        context_.model.was_cancelled(call.gate) ? "pi.server.cancel" : "pi.server.disconnect",
        ": the call that it watches was never aborted");
  }
  if (call.gate.starts_with("released:")) {
    return complaint("pi.server.disconnect", ": the attachment that it watches was never released");
  }
  if (call.pipelined) return complaint("pi.server.pipelining", " behind the hello");
  if (call.op == Op::detach) return complaint("pi.server.detach", ", though nothing blocks it");
  return complaint("pi.server.one-response", "");
}

Verdict CallWatch::owed(const GateSet& starting) const {
  if (doomed_) return std::nullopt;
  const std::string& session = routes_.current().session;
  const bool may_end = context_.fixture && context_.model.may_have_ended(session);
  const bool stuck =
      context_.fixture && (routes_.is_changing() || may_end) && has_stuck_call(starting);

  // A change of route waits for other calls, so it is blamed only if none of them is due.
  const auto order = [](const Call& call) { return std::pair(call.changes_route(), call.sent); };
  const Call* first = nullptr;
  const std::string* first_id = nullptr;
  for (const auto& [id, namesakes] : pending_) {
    if (namesakes.size() > 1 && is_surely_blocked(namesakes.front())) {
      return Complaint{"pi.server.request-id",
                       "the second request " + quote(id) + " was not refused"};
    }
    for (const Call& call : namesakes) {
      if ((first && order(*first) < order(call)) || !is_due(call, starting, stuck)) continue;
      first = &call;
      first_id = &id;
    }
  }
  if (first) return unanswered(*first_id, *first);
  if (!context_.fixture) return std::nullopt;
  if (may_end && !stuck && !routes_.is_changing() &&
      context_.model.open_since("end:" + session) != 0) {
    // Told apart, so that a known fault of the one kind does not hide the other from a fuzzer.
    const bool switch_failed = routes_.promise({}) == "pi.server.route-announced";
    return Complaint{"pi.server.route-announced",
                     (switch_failed ? "after a failed switch, session " : "session ") +
                         quote(session) + " has ended, but no attachment message came"};
  }
  return subscriptions_.owed();
}

}  // namespace wireproof::pi::watch

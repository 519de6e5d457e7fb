// Which responses a pending call may get.
#include <algorithm>

#include "harness/core/json.h"
#include "harness/pi/monitor/call_watch.h"

namespace wireproof::pi::watch {
namespace {

Verdict require_code(const Response& response, std::string_view code, std::string_view rule) {
  if (response.code == code) return std::nullopt;
  return Complaint{rule, "not the error " + std::string(code)};
}

Verdict require_result(const Response& response, const std::optional<Value>& result,
                       std::string_view rule = "pi.server.one-response") {
  if (response.ok && (result ? response.result && *response.result == *result : !response.result)) {
    return std::nullopt;
  }
  return Complaint{rule, result ? "not the result " + preview(*result, 120) : "but it is void"};
}

// The rule under which the fixture opens the gate only at the right time.
std::string_view rule_guarding(std::string_view gate) {
  if (gate.starts_with("aborted:")) return "pi.server.cancel-mismatch";
  if (gate.starts_with("started:")) return "pi.server.stale-attachment";
  return gate.starts_with("released:") ? "pi.server.attach" : "pi.server.one-response";
}

// The protocol's own errors, where nothing called for them.
Verdict judge_stray_error(const Call& call, std::string_view code) {
  if (code == "cancelled") {
    return Complaint{"pi.server.cancel-mismatch", "but no cancel had its id and target"};
  }
  if (code == "wrong_server")
    return Complaint{"pi.server.wrong-server", "but it names this server"};
  if (code != "invalid_request" || call.op == Op::other) return std::nullopt;
  return Complaint{call.op == Op::subscribe ? "pi.server.subscription-id"
                   : call.has_instance      ? "pi.server.call-shape"
                                            : "pi.server.request-id",
                   "but it is well formed and its ids are free"};
}

}  // namespace

// Finds the call that the response answers.
Verdict CallWatch::match(Namesakes& calls, const Response& response, std::size_t& index) {
  if (calls.size() == 1) return judge(calls.front(), response);
  if (is_surely_blocked(calls.front())) {
    // A duplicate that has another fault too may be refused for either.
    index = 1;
    if (!calls[1].may_run && !response.ok && !judge(calls[1], response)) return std::nullopt;
    if (response.code == "invalid_request") return std::nullopt;
    return Complaint{"pi.server.request-id",
                     "though an earlier call with that id is still running"};
  }
  std::vector<Call*> fitting;
  for (Call& call : calls) {
    if (!judge(call, response)) fitting.push_back(&call);
  }
  if (fitting.empty()) return judge(calls.front(), response);
  index = static_cast<std::size_t>(fitting.front() - calls.data());
  if (fitting.size() == 1) return std::nullopt;
  if (std::ranges::any_of(fitting, &Call::has_effects)) {
    give_up();
  } else {
    for (Call* call : fitting) call->op = Op::ambiguous;
  }
  return std::nullopt;
}

bool CallWatch::is_surely_blocked(const Call& call) const {
  if (!context_.fixture || is_doomed() || call.gate.empty() || call.op == Op::attach) return false;
  const FixtureModel& model = context_.model;
  if (!call.may_run || call.cancelled || model.may_be_open(call.gate)) return false;
  if (model.started_since(call) != 0) return !model.may_have_ended(call.target.session);
  return !call.may_be_duplicate && call.op != Op::subscribe &&
         (!call.target.is_route() || (call.on_known_route && routes_.surely_holds(call.target)));
}

// Asked when a null attachment comes. Only a detach is bound to wait, and only for the calls that
// had surely started when it was sent.
Verdict CallWatch::check_drained() const {
  if (!context_.fixture || !routes_.is_detaching()) return std::nullopt;
  Moment first_change = context_.now;
  for (const auto& [id, namesakes] : pending_) {
    for (const Call& call : namesakes) {
      if (call.op == Op::attach) return std::nullopt;
      if (call.op == Op::detach) first_change = std::min(first_change, call.sent);
    }
  }
  for (const auto& [id, namesakes] : pending_) {
    const Call& call = namesakes.front();
    const Moment started = context_.model.started_since(call);
    if (call.target == routes_.current() && started != 0 && started < first_change &&
        is_surely_blocked(call)) {
      return Complaint{"pi.server.detach",
                       "the route ended while call " + quote(id) + " still ran"};
    }
  }
  return std::nullopt;
}

// A server that closes where it should answer most likely took a refusal for a fatal fault.
std::string_view CallWatch::rule_for_close() const {
  for (const auto& [id, namesakes] : pending_) {
    const Call& call = namesakes.back();
    if (call.may_be_duplicate) return "pi.server.request-id";
    if (call.op == Op::malformed) return "pi.server.call-shape";
    if (is_for_other_server(call)) return "pi.server.wrong-server";
    if (is_surely_refused(call)) return "pi.server.stale-attachment";
    if (call.op == Op::fail) return "pi.server.errors";
  }
  return "pi.server.one-response";
}

Verdict CallWatch::judge(const Call& call, const Response& response) const {
  const bool throws = call.op == Op::fail || (call.op == Op::attach && is_broken(call.name));
  if (context_.fixture && throws && response.text.contains("wireproof-secret")) {
    return Complaint{"pi.server.errors", "whose message holds the exception's own text"};
  }
  if (call.op == Op::ambiguous || (!response.ok && excuses_error(call, response.code))) {
    return std::nullopt;
  }
  if (Verdict verdict = judge_refusal(call, response); verdict || is_surely_refused(call)) {
    return verdict;
  }
  if (context_.fixture && (call.op != Op::fail || call.name != response.code)) {
    if (Verdict verdict = judge_stray_error(call, response.code)) return verdict;
  }
  if (call.changes_route()) return routes_.judge(call, response);
  if (call.op == Op::subscribe || call.op == Op::unsubscribe) {
    return subscriptions_.judge(call, response);
  }
  return context_.fixture ? judge_fixture_call(call, response) : std::nullopt;
}

bool CallWatch::excuses_error(const Call& call, std::string_view code) const {
  if (doomed_ || context_.stopping) return true;
  if (code == "cancelled" && call.cancelled) return true;
  if (code == "invalid_request" &&
      (call.may_be_duplicate || (call.op == Op::subscribe && subscriptions_.may_be_taken(call)))) {
    return true;
  }
  if (code == "server_draining" && !context_.fixture) return true;
  if (!call.target.is_route() || is_surely_refused(call)) return false;
  if (code == "session_not_attached") {
    return !call.on_known_route || !routes_.surely_holds(call.target);
  }
  // What becomes of the calls in a session that ends is the server's choice.
  return context_.fixture && context_.model.may_have_ended(call.target.session);
}

Verdict CallWatch::judge_refusal(const Call& call, const Response& response) const {
  if (call.op == Op::malformed) {
    return require_code(response, "invalid_request", "pi.server.call-shape");
  }
  if (is_for_other_server(call)) {
    return require_code(response, "wrong_server", "pi.server.wrong-server");
  }
  if (!call.target.is_route()) return std::nullopt;
  if (!routes_.may_have_had(call)) {
    return require_code(response, "session_not_attached", "pi.server.stale-attachment");
  }
  if (response.code == "session_not_attached" && call.name != response.code) {
    return Complaint{routes_.promise("pi.server.stale-attachment"),
                     "but no attachment message has ended its route"};
  }
  return std::nullopt;
}

Verdict CallWatch::judge_fixture_call(const Call& call, const Response& response) const {
  switch (call.op) {
    case Op::echo:
      return require_result(response, call.argument);
    case Op::fill:
      if (call.may_overflow && !response.ok) {
        return Complaint{"pi.server.unsendable", "not its result or the connection's close"};
      }
      return require_result(response, std::string(static_cast<std::size_t>(call.count), 'x'));
    case Op::where:
      return require_result(response, call.target.is_route() ? Value(call.target.session) : Value(),
                            response.ok ? "pi.server.attach" : "pi.server.one-response");
    case Op::fail:
      return require_code(response, call.name.empty() ? "internal_error" : call.name,
                          "pi.server.errors");
    case Op::open:
    case Op::publish:
      return require_result(response, std::nullopt);
    case Op::release:
    case Op::remove:
      if (response.ok || response.code == "session_not_found") return std::nullopt;
      return require_code(response, "server_draining", "pi.server.route-announced");
    case Op::peek:
    case Op::wait:
    case Op::hold:
      return judge_gate_call(call, response);
    default:
      return std::nullopt;
  }
}

Verdict CallWatch::judge_gate_call(const Call& call, const Response& response) const {
  const FixtureModel& model = context_.model;
  if (call.op == Op::peek && response.result && *response.result == Value(false)) {
    const Moment since = model.open_since(call.name);
    if (since == 0 || since > call.sent) return std::nullopt;
    return Complaint{"pi.server.one-response", "but gate " + quote(call.name) + " is open"};
  }
  if (!response.ok && call.cancelled)
    return require_code(response, "cancelled", "pi.server.cancel");
  if (response.ok && !model.may_be_open(call.name)) {
    return Complaint{call.cancelled ? "pi.server.cancel" : rule_guarding(call.name),
                     "but nothing has given cause to open gate " + quote(call.name)};
  }
  return require_result(response, call.op == Op::peek ? Value(true) : Value(call.name));
}

}  // namespace wireproof::pi::watch

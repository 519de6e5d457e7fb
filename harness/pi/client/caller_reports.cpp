// Whether what a client tells its caller is true.
#include <fmt/core.h>

#include <algorithm>

#include "harness/core/json.h"
#include "harness/pi/client/caller_watch.h"

namespace wireproof::pi::caller {
namespace {

bool is_faithful(const Value& response, const Value& report) {
  if (!response["ok"].is_true())
    return report["event"].text() == "failed" && report["code"] == response["error"]["code"];
  return report["event"].text() == "result" && report.has("value") == response.has("result") &&
         report["value"] == response["result"];
}

Verdict judge_update(Call& call, const Attempt* attempt, const Value& update) {
  const auto complaint = [&](std::string_view what) {
    return Complaint{"pi.client.updates",
                     fmt::format("subscription {} {}", quote(call.name), what)};
  };
  if (!call.succeeded) return complaint("got an update without a snapshot before it");
  if (call.updates.empty() && call.unsubscribed) return complaint("got an update after its end");
  if (call.updates.empty() && attempt->ending) {
    return Complaint{attempt->ending->rule,
                     fmt::format("an update was delivered after {}", attempt->ending->what)};
  }
  if (call.updates.empty()) return complaint("got an update that was not sent to it");
  if (call.updates.front() != update)
    return complaint("should next have got " + preview(call.updates.front(), 200));
  call.updates.pop_front();
  return std::nullopt;
}

}  // namespace

Verdict CallerWatch::on_report(const Value& report) {
  const std::string& event = report["event"].text();
  if (event == "connected") return on_connected();
  if (event == "disconnected") return on_disconnected(report);
  if (event == "route") return on_route(report["value"]);
  if (event != "result" && event != "failed" && event != "update" && event != "unsubscribed")
    return std::nullopt;
  Call* call = find_call(report["name"]);
  if (call == nullptr)
    return Complaint{"pi.client.request-id", "the event's \"name\" is not that of any call"};
  if (event == "unsubscribed") {
    call->unsubscribed = call->unsubscribing;
    return std::nullopt;
  }
  if (event != "update") return on_outcome(*call, report);
  return judge_update(*call, call->sent_on ? &attempts_[*call->sent_on] : nullptr, report["value"]);
}

Verdict CallerWatch::on_connected() {
  if (attempts_.empty() || !attempts_.back().greeted) {
    const bool has_cause = !attempts_.empty() && attempts_.back().ending;
    if (!has_cause)
      return Complaint{"pi.client.handshake", "the client was connected before the server's hello"};
    const Ending& ending = *attempts_.back().ending;
    return Complaint{ending.rule, fmt::format("the client was connected after {}", ending.what)};
  }
  Attempt& attempt = attempts_.back();
  attempt.got_early_data = false;
  if (!std::exchange(attempt.reported_up, true)) return std::nullopt;
  return Complaint{"pi.client.late-handshake", "the client was connected a second time"};
}

Verdict CallerWatch::on_disconnected(const Value& report) {
  if (attempts_.empty() || attempts_.back().reported_down)
    return Complaint{"pi.client.disconnect", "the client lost a connection that it did not have"};
  Attempt& attempt = attempts_.back();
  if (!attempt.may_be_down()) return gave_up(attempt, "the client dropped the connection");
  attempt.reported_down = true;
  if (const std::optional<Ending> excuse = attempt.excuse()) end(attempt, *excuse);
  if (attempt.ending->needs_code && report["code"].text() != attempt.hello_error_code) {
    return Complaint{"pi.client.handshake",
                     fmt::format("the client did not report the code of the hello_error, {}",
                                 quote(*attempt.hello_error_code))};
  }
  if (attempt.ending->needs_protocol_error && !report["protocolError"].is_true()) {
    return Complaint{"pi.client.bad-input",
                     "the client took a stream that ended inside a frame for a clean close"};
  }
  return std::nullopt;
}

Verdict CallerWatch::on_outcome(Call& call, const Value& report) {
  if (std::exchange(call.over, true)) {
    return Complaint{call.rule_for_outcome(),
                     fmt::format("call {} ended a second time", quote(call.name))};
  }
  call.succeeded = report["event"].text() == "result";
  if (!call.succeeded) call.barred_from = attempts_.size();
  if (call.response && is_faithful(*call.response, report)) {
    // A failure of the client's own may happen to have the server's code.
    if (call.succeeded || !may_fail_locally(call)) note_read(call);
    return std::nullopt;
  }
  if (!call.succeeded && may_fail_locally(call)) return std::nullopt;
  if (!call.response) return on_unanswered_outcome(call, report);
  const Attempt& attempt = attempts_[*call.sent_on];
  if (!call.succeeded && !report.has("code") && attempt.suspect)
    return gave_up(attempt, fmt::format("call {} failed", quote(call.name)));
  return Complaint{call.rule_for_outcome(),
                   fmt::format("call {} should have ended with {}", quote(call.name),
                               watch::Response(*call.response).describe())};
}

Verdict CallerWatch::on_unanswered_outcome(const Call& call, const Value& report) const {
  const std::optional<ConnectionId> connection = call.sent_on ? call.sent_on : call.due_on;
  const std::string name = quote(call.name);
  if (connection && attempts_[*connection].ending) {
    const Ending& ending = *attempts_[*connection].ending;
    return Complaint{ending.rule, fmt::format("call {} got a result after {}", name, ending.what)};
  }
  if (connection && !call.succeeded && !report.has("code"))
    return gave_up(attempts_[*connection], fmt::format("call {} failed", name));
  return Complaint{call.rule_for_outcome(),
                   fmt::format("call {} ended with a response that was not for it", name)};
}

bool CallerWatch::may_fail_locally(const Call& call) const {
  if (call.aborted) return true;
  if (call.sent_on) return attempts_[*call.sent_on].may_be_down();
  // A library may refuse a target that it holds to be stale.
  return !call.due_on || attempts_[*call.due_on].may_be_down() || call.fit != Call::Fit::surely ||
         call.target != Value::map({{"serverId", server_id_}});
}

// The client has now read everything up to the call's response.
void CallerWatch::note_read(const Call& call) {
  Attempt& attempt = attempts_[*call.sent_on];
  if (attempt.suspect && attempt.suspect->sent < call.answered) attempt.suspect.reset();
  while (attempt.routes.size() > 1 && attempt.routes[1].first < call.answered)
    attempt.routes.pop_front();
}

Verdict CallerWatch::on_route(const Value& route) {
  if (route_queries_.empty())
    return Complaint{"pi.client.attachment", "a route was reported with no route command"};
  const Value::Array answers = std::move(route_queries_.front());
  route_queries_.pop_front();
  if (std::ranges::find(answers, route) != answers.end()) return std::nullopt;
  return Complaint{"pi.client.attachment",
                   "the client's route should be " + preview(answers.back())};
}

// A response that seemed stray may have the id of a request that was still on its way.
bool CallerWatch::may_be_a_guess() const {
  if (std::ranges::none_of(attempts_,
                           [](const Attempt& each) { return each.stray_id.has_value(); }))
    return false;
  return std::ranges::any_of(calls_, [&](const Call& call) {
    if (call.unsubscribing && call.unsubscribe_request == nullptr) return true;
    return !call.sent_on && call.due_on && attempts_[*call.due_on].stray_id && !call.born_aborted &&
           call.fit != Call::Fit::never;
  });
}

}  // namespace wireproof::pi::caller

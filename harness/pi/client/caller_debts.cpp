// What a client must still send or report, with no further input.
#include <fmt/core.h>

#include "harness/pi/client/caller_watch.h"

namespace wireproof::pi::caller {
namespace {

Verdict owed_for_connection(const Attempt& attempt) {
  if (attempt.ending) {
    const auto complaint = [&](std::string_view what) {
      return Complaint{attempt.ending->rule,
                       fmt::format("after {} the client {}", attempt.ending->what, what)};
    };
    if (!attempt.closed && !attempt.muted) return complaint("kept the connection open");
    return attempt.reported_down ? Verdict() : complaint("did not report that it was disconnected");
  }
  if (!attempt.said_hello && !attempt.got_early_data && !attempt.muted)
    return Complaint{"pi.client.hello", "no hello followed the connect command"};
  if (attempt.greeted && !attempt.reported_up)
    return Complaint{"pi.client.handshake", "the client did not report that it was connected"};
  return std::nullopt;
}

}  // namespace

Verdict CallerWatch::owed() const {
  if (blind_) return std::nullopt;
  for (const Attempt& attempt : attempts_) {
    if (Verdict debt = owed_for_connection(attempt)) return debt;
  }
  for (const Call& call : calls_) {
    if (Verdict debt = owed_for(call)) return debt;
  }
  if (route_queries_.empty()) return std::nullopt;
  return Complaint{"pi.client.attachment", "no route event followed the route command"};
}

Verdict CallerWatch::owed_for(const Call& call) const {
  const auto complaint = [&](std::string_view rule, std::string_view what) {
    return Complaint{rule, fmt::format("call {} {}", quote(call.name), what)};
  };
  if (call.aborted && !call.over) return complaint("pi.client.cancel", "did not fail at its abort");
  if (!call.sent_on) {
    if (call.over || !call.due_on || attempts_[*call.due_on].ending) return std::nullopt;
    if (call.fit == Call::Fit::never)
      return complaint("pi.client.oversize-request", "cannot be encoded, and yet did not fail");
    if (attempts_[*call.due_on].muted) return std::nullopt;
    return complaint(call.rule_for_outcome(), "was never sent");
  }
  const Attempt& attempt = attempts_[*call.sent_on];
  if (!call.over && attempt.ending) {
    return complaint(attempt.ending->rule,
                     fmt::format("was left pending after {}", attempt.ending->what));
  }
  if (!call.over && call.response) {
    return complaint(attempt.suspect ? attempt.suspect->rule : call.rule_for_outcome(),
                     "did not end, though its response was sent");
  }
  if (call.aborted && !call.cancelled && !call.response && !attempt.ending && !attempt.muted)
    return complaint("pi.client.cancel", "was aborted, but no cancel was sent");
  return call.succeeded ? owed_for_subscription(call) : std::nullopt;
}

Verdict CallerWatch::owed_for_subscription(const Call& call) const {
  const auto complaint = [&](std::string_view what) {
    return Complaint{"pi.client.updates",
                     fmt::format("subscription {} {}", quote(call.name), what)};
  };
  if (!call.unsubscribing) {
    if (call.updates.empty() || call.route_moved || attempts_[*call.sent_on].ending)
      return std::nullopt;
    return complaint("did not get all its updates");
  }
  const Call* request = call.unsubscribe_request;
  const bool waits_for_server = request != nullptr
                                    ? !request->response && !attempts_[*request->sent_on].ending
                                    : attempts_.back().muted;
  if (call.unsubscribed || waits_for_server) return std::nullopt;
  return complaint("was never reported as unsubscribed");
}

}  // namespace wireproof::pi::caller

#include "harness/pi/monitor/route_watch.h"

#include <fmt/core.h>

#include <algorithm>

namespace wireproof::pi::watch {
namespace {

bool mentions(const Value& value, const std::string& text) {
  return value.text() == text ||
         std::ranges::any_of(value.items(), [&](auto& item) { return mentions(item, text); }) ||
         std::ranges::any_of(value.entries(), [&](auto& at) { return mentions(at.value, text); });
}

std::string route_key(const Target& route) { return route.session + '\xff' + route.attachment; }

}  // namespace

void RouteWatch::on_sent(Call& call) {
  call.on_known_route = call.target.is_route() && call.target == current_;
  if (call.op == Op::attach) {
    ++attaches_[call.name];
    call.already_so = current_.session == call.name;
  } else if (call.op == Op::detach) {
    ++detaches_;
    call.already_so = !current_.is_route();
  }
}

void RouteWatch::on_finished(const Call& call, const Response& response) {
  if (call.op == Op::detach) --detaches_;
  if (call.op != Op::attach) return;
  if (--attaches_[call.name] == 0) attaches_.erase(call.name);
  if (promise_ == "pi.server.route-announced" || !call.may_run) return;
  if (response.ok) {
    if (call.already_so && last_route_ < call.sent) promise_ = "pi.server.attach-again";
  } else if (is_missing(call.name) || response.code == "session_not_found") {
    promise_ = "pi.server.attach-unknown";
  } else if (response.code != "invalid_request") {
    promise_ = "pi.server.route-announced";
  }
}

std::string_view RouteWatch::promise(std::string_view otherwise) const {
  return promise_.empty() ? otherwise : promise_;
}

bool RouteWatch::may_have_had(const Call& call) const {
  return call.on_known_route || sessions_.may_have_seen_since(route_key(call.target), call.sent);
}

// A client could guess the id that a pending attach is about to get.
bool RouteWatch::may_get(const Call& call) const {
  return attaches_.contains(call.target.session) &&
         attachment_ids_.seen(call.target.attachment) == 0;
}

bool RouteWatch::surely_holds(const Target& route) const {
  return context_.fixture && route == current_ && detaches_ == 0 &&
         !context_.model.may_have_ended(route.session) &&
         std::ranges::all_of(attaches_, [&](const auto& attach) {
           return attach.first == route.session || is_missing(attach.first);
         });
}

Verdict RouteWatch::on_attachment(const Target& route, const std::string& server_id) {
  Verdict verdict = route.is_route() ? judge_new_route(route, server_id) : judge_no_route();
  context_.note(Context::route, {current_.is_route(), route.is_route(), magnitude(attaches_.size()),
                                 magnitude(detaches_), sessions_.seen(route.session) != 0});
  context_.note(Context::route, {route.is_route(), magnitude(++announcements_)});
  if (context_.fixture && current_.is_route()) context_.model.on_route_ended(current_.session);
  current_ = route;
  promise_ = {};
  (route.is_route() ? last_route_ : last_null_) = context_.now;
  if (route.is_route()) {
    attachment_ids_.note(route.attachment, context_.now);
    sessions_.note(route.session, context_.now);
    sessions_.note(route_key(route), context_.now);
    if (context_.fixture) context_.routes_issued.note(route_key(route), context_.now);
  }
  return verdict;
}

Verdict RouteWatch::judge_new_route(const Target& route, const std::string& server_id) const {
  const auto complaint = [&](std::string_view rule, std::string_view what) {
    return Complaint{rule, fmt::format("the route to session {} {}", quote(route.session), what)};
  };
  if (route.server != server_id) return complaint("pi.server.attach", "names another server");
  if (route == current_) return complaint("pi.server.attach-again", "was announced again");
  if (attachment_ids_.seen(route.attachment) != 0) {
    return complaint("pi.server.attach", "has an attachmentId that this connection had before");
  }
  if (!context_.fixture) return std::nullopt;
  if (context_.routes_issued.seen(route_key(route)) != 0) {
    return complaint("pi.server.attach-again", "has the attachmentId of another connection");
  }
  if (!attaches_.contains(route.session)) {
    return complaint("pi.server.attach",
                     "was announced with no attach to it awaiting its response");
  }
  if (is_missing(route.session)) return complaint("pi.server.attach-unknown", "leads nowhere");
  if (is_broken(route.session))
    return complaint("pi.server.errors", "was announced though the session failed to attach");
  if (route.session == current_.session) {
    return promise_ == "pi.server.route-announced"
               ? complaint(promise_, "ended in a failed switch, unannounced")
               : complaint("pi.server.attach-again", "was replaced by attaching again");
  }
  if (is_slow(route.session) && !context_.model.may_be_open("ready:" + route.session)) {
    return complaint("pi.server.attach", "was announced before the session took the client");
  }
  return std::nullopt;
}

Verdict RouteWatch::judge_no_route() const {
  if (!context_.fixture || context_.stopping) return std::nullopt;
  const FixtureModel& model = context_.model;
  const bool attach_may_fail = std::ranges::any_of(attaches_, [&](const auto& attach) {
    return is_broken(attach.first) || model.may_have_ended(attach.first);
  });
  // A failed switch may be answered first, and its loss of the old route announced after.
  if (attach_may_fail || promise_ == "pi.server.route-announced") return std::nullopt;
  if (!current_.is_route()) {
    return Complaint{is_changing() && detaches_ == 0 ? "pi.server.attach" : "pi.server.detach",
                     "a null attachment came when there was no route"};
  }
  if (detaches_ > 0 || model.may_have_ended(current_.session)) return std::nullopt;
  if (attaches_.empty()) {
    return Complaint{promise("pi.server.route-announced"), "the route ended for no reason"};
  }
  const std::string& session = attaches_.begin()->first;
  return Complaint{is_missing(session)           ? "pi.server.attach-unknown"
                   : session == current_.session ? "pi.server.attach-again"
                                                 : "pi.server.attach",
                   "a null attachment came during an attach to " + quote(session)};
}

Verdict RouteWatch::judge(const Call& call, const Response& response) const {
  if (call.op == Op::attach) {
    return response.ok ? judge_attach(call, response) : judge_attach_error(call, response);
  }
  if (!response.ok) {
    return context_.fixture ? Verdict({"pi.server.detach", "but a detach cannot fail"}) : Verdict();
  }
  if (call.already_so || last_null_ > call.sent) return std::nullopt;
  return Complaint{promise_ == "pi.server.route-announced" ? promise_ : "pi.server.detach",
                   "but no null attachment came before it"};
}

Verdict RouteWatch::judge_attach(const Call& call, const Response& response) const {
  if (context_.fixture && is_missing(call.name)) {
    return Complaint{"pi.server.attach-unknown", "but the session does not exist"};
  }
  // An application may know a session by other names than the one in its route.
  const bool was_announced = context_.fixture ? sessions_.may_have_seen_since(call.name, call.sent)
                                              : current_.is_route() || last_null_ > call.sent;
  if (!call.already_so && !was_announced) {
    return Complaint{"pi.server.attach", "but no route to the session was announced before it"};
  }
  if (response.result && !response.result->is_null() &&
      (context_.fixture ||
       (current_.is_route() && mentions(*response.result, current_.attachment)))) {
    return Complaint{"pi.server.attach", "but the route belongs in the attachment message alone"};
  }
  return std::nullopt;
}

Verdict RouteWatch::judge_attach_error(const Call& call, const Response& response) const {
  if (!context_.fixture) return std::nullopt;
  if (is_missing(call.name)) {
    if (response.code == "session_not_found") return std::nullopt;
    return Complaint{"pi.server.attach-unknown", "not session_not_found"};
  }
  if (is_broken(call.name) && response.code == "internal_error") return std::nullopt;
  if (!context_.model.may_have_ended(call.name)) {
    if (is_broken(call.name)) return Complaint{"pi.server.errors", "not internal_error"};
    return Complaint{call.already_so ? "pi.server.attach-again" : "pi.server.attach",
                     "but the session exists"};
  }
  if (response.code == "session_not_found" || response.code == "server_draining") {
    return std::nullopt;
  }
  return Complaint{"pi.server.draining", "not server_draining or session_not_found"};
}

}  // namespace wireproof::pi::watch

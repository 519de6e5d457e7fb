#include "harness/pi/monitor/call_watch.h"

#include <fmt/core.h>

#include <algorithm>

namespace wireproof::pi::watch {
namespace {

// Past these, a connection's calls are no longer followed, so memory stays bounded.
constexpr std::size_t kMostEntries = 100'000;
constexpr std::size_t kMostNamesakes = 64;
// An error's text is the server's choice. This leaves it room, even if it quotes the request.
constexpr std::size_t kRoomForErrorText = 640;

bool is_subscription_call(const Call& call) {
  return call.op == Op::subscribe || call.op == Op::unsubscribe;
}

bool is_refusal(std::string_view code) {
  return code == "invalid_request" || code == "wrong_server" || code == "session_not_attached";
}

}  // namespace

void CallWatch::on_greeted(const std::string& server_id) {
  greeted_ = true;
  server_id_ = server_id;
}

bool CallWatch::is_for_other_server(const Call& call) const {
  return !server_id_.empty() && call.target.server != server_id_;
}

std::size_t CallWatch::state() const {
  const Target& route = routes_.current();
  const bool dying = context_.fixture && context_.model.may_have_ended(route.session);
  std::size_t bits = 0;
  for (const bool bit : {greeted_, route.is_route(), routes_.is_changing(), dying}) {
    bits = bits * 2 + (bit ? 1 : 0);
  }
  return bits;
}

Verdict CallWatch::on_request(const Value& request, std::size_t size) {
  if (gave_up_) return std::nullopt;
  const std::string& id = request["id"].text();
  Namesakes& namesakes = pending_[id];
  Call& call = namesakes.emplace_back(read_call(request, context_.fixture));
  call.sent = context_.now;
  call.pipelined = !greeted_;
  call.may_be_duplicate = namesakes.size() > 1;
  const std::size_t longest = call.op == Op::fill ? size + call.count : size;
  call.may_overflow = context_.fixture && (context_.has_small_buffer ||
                                           longest + kRoomForErrorText > context_.max_frame_length);
  register_call(call);
  context_.note(Context::request, {static_cast<std::size_t>(call.op), call.target.is_route(),
                                   call.may_run, call.may_be_duplicate, state()});
  context_.note(Context::request, {magnitude(pending_.size()), magnitude(id.size())});

  Verdict verdict;
  if (call.may_be_duplicate) {
    verdict = {"pi.client.request-id", "request " + quote(id) + " reuses an unanswered id"};
  }
  if (context_.entries > kMostEntries || namesakes.size() > kMostNamesakes) give_up();
  return verdict;
}

void CallWatch::register_call(Call& call) {
  ++context_.entries;
  routes_.on_sent(call);
  if (is_subscription_call(call)) subscriptions_.on_sent(call);
  call.may_run = call.op != Op::malformed && !is_for_other_server(call) &&
                 (!call.target.is_route() || call.on_known_route || routes_.may_get(call));
  if (call.may_run && call.op == Op::misused) context_.fixture = false;
  if (call.may_run && context_.fixture) {
    context_.model.on_sent(call);
    if (is_doomed()) context_.model.on_abort(call, false);
  }
  if (call.may_overflow && overflows_++ == 0) allow_aborts();
}

Verdict CallWatch::on_cancel(const Value& cancel) {
  if (gave_up_) return std::nullopt;
  const std::string& id = cancel["id"].text();
  const auto complaint = [&](std::string_view what) {
    return Complaint{"pi.client.cancel", fmt::format("the cancel of {} {}", quote(id), what)};
  };
  const auto found = pending_.find(id);
  if (found == pending_.end()) {
    // It may have crossed the response.
    const bool was_answered = answered_.may_have_seen_since(id, 0);
    context_.note(Context::cancel, {was_answered});
    return was_answered ? Verdict() : complaint("follows no request with that id");
  }
  context_.note(Context::cancel, {magnitude(pending_.size()), magnitude(id.size())});
  const Target target = Target::of(cancel["target"]);
  Verdict verdict = complaint("has another target than its request");
  for (Call& call : found->second) {
    context_.note(Context::cancel, {static_cast<std::size_t>(call.op), call.target == target,
                                    call.target.is_route(), call.cancelled, state()});
    if (call.target != target) continue;
    verdict = std::exchange(call.cancelled, true) ? complaint("came twice") : Verdict();
    if (call.may_run && context_.fixture) context_.model.on_abort(call, true);
  }
  return verdict;
}

Verdict CallWatch::on_response(const Value& message) {
  if (gave_up_) return std::nullopt;
  const std::string& id = message["id"].text();
  const Response response(message);
  const auto found = pending_.find(id);
  if (found == pending_.end()) {
    const bool again = answered_.seen(id) != 0;
    return Complaint{"pi.server.one-response",
                     again ? "request " + quote(id) + " got a second response"
                           : "a response has the id " + quote(id) + ", which no request has"};
  }
  std::size_t index = 0;
  Verdict verdict = match(found->second, response, index);
  if (verdict) {
    verdict->message =
        fmt::format("request {} got {}, {}", quote(id), response.describe(), verdict->message);
  }
  if (gave_up_) return verdict;
  retire(found->second.at(index), response);
  found->second.erase(found->second.begin() + static_cast<std::ptrdiff_t>(index));
  if (found->second.empty()) pending_.erase(found);
  answered_.note(id, context_.now);
  return verdict;
}

void CallWatch::retire(const Call& call, const Response& response) {
  if (context_.note_feature) {
    const std::size_t code = call.op == Op::fail ? 0 : std::hash<std::string_view>{}(response.code);
    context_.note(Context::response, {static_cast<std::size_t>(call.op), code, call.cancelled,
                                      call.target.is_route(), call.gate.empty(), state()});
  }
  if (context_.fixture && call.has_effects()) tell_model(call, response);
  if (context_.fixture && call.op == Op::peek && call.may_run && response.ok) {
    context_.model.on_succeeded(call, response, context_.now);
  }
  routes_.on_finished(call, response);
  if (is_subscription_call(call)) subscriptions_.on_finished(call, response);
  if (call.may_overflow) --overflows_;
  --context_.entries;
}

void CallWatch::tell_model(const Call& call, const Response& response) {
  FixtureModel& model = context_.model;
  if (!call.may_run) {
    if (response.ok) context_.fixture = false;
  } else if (response.ok) {
    model.on_succeeded(call, response, context_.now);
  } else if (is_refusal(response.code) && !is_doomed() && model.started_since(call) == 0 &&
             !model.may_have_ended(call.target.session)) {
    model.on_refused(call);
  } else {
    model.on_abandoned(call);
    // A server may answer for a call that then goes on out of sight.
    const bool may_go_on = call.op == Op::hold || (call.changes_route() && !is_missing(call.name));
    if (may_go_on && response.code == "cancelled") context_.fixture = false;
  }
}

Verdict CallWatch::on_attachment(const Value& message) {
  const Target route = Target::of(message["attachment"]);
  const Verdict early = route.is_route() ? std::nullopt : check_drained();
  const Verdict verdict = routes_.on_attachment(route, server_id_);
  if (!route.is_route() && is_doomed()) return std::nullopt;
  return verdict ? verdict : early;
}

Verdict CallWatch::on_update(const Value& message) {
  if (gave_up_) return std::nullopt;
  return subscriptions_.on_update(message["subscriptionId"].text(), message["update"]);
}

void CallWatch::doom() {
  doomed_ = true;
  allow_aborts();
}

void CallWatch::allow_aborts() {
  if (!context_.fixture) return;
  for (const auto& [id, namesakes] : pending_) {
    for (const Call& call : namesakes) {
      if (call.may_run) context_.model.on_abort(call, false);
    }
  }
}

void CallWatch::on_closed() {
  context_.note(Context::close, {state(), magnitude(pending_.size())});
  for (const auto& [id, namesakes] : pending_) {
    context_.entries -= namesakes.size();
    for (const Call& call : namesakes) {
      if (!context_.fixture || !call.may_run) continue;
      context_.note(Context::close, {static_cast<std::size_t>(call.op), call.target.is_route()});
      context_.model.on_abort(call, true);
      context_.model.on_abandoned(call);
    }
  }
  if (context_.fixture && routes_.current().is_route()) {
    context_.model.on_route_ended(routes_.current().session);
  }
  pending_.clear();
  subscriptions_.clear();
}

void CallWatch::give_up() {
  context_.fixture = false;
  gave_up_ = true;
  on_closed();
}

}  // namespace wireproof::pi::watch

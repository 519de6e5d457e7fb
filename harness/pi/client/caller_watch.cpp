#include "harness/pi/client/caller_watch.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/pi/envelope.h"
#include "harness/pi/frame.h"
#include "harness/pi/monitor/context.h"

namespace wireproof::pi::caller {
namespace {

// The client chooses a request's id, and a subscription's too.
constexpr std::size_t kRoomForIds = 256;

}  // namespace

CallerWatch::CallerWatch(const Value& start)
    : server_id_(start["serverId"].text()),
      max_frame_length_(kMaxFrameLength.in(start["limits"])),
      has_small_buffer_(start["limits"].has(kMaxPendingBytes.name)) {}

Verdict CallerWatch::observe(const Observation& observation) {
  ++now_;
  if (blind_) return std::nullopt;
  Verdict verdict;
  if (observation.kind == EventKind::command) {
    on_command(observation.value);
  } else if (observation.kind == EventKind::report) {
    verdict = on_report(observation.value);
    blind_ = verdict && may_be_a_guess();
  } else if (observation.connection >= attempts_.size()) {
    verdict = {"pi.client.disconnect", "the client connected without a connect command"};
  } else if (observation.from == Side::server) {
    on_server_event(attempts_[observation.connection], observation);
  } else {
    verdict = on_client_event(attempts_[observation.connection], observation);
  }
  return blind_ ? std::nullopt : verdict;
}

void CallerWatch::on_command(const Value& command) {
  const std::string& op = command["op"].text();
  const bool is_down = attempts_.empty() || attempts_.back().reported_down;
  Call* call = find_call(command["name"]);
  if (op == "connect" && is_down) {
    attempts_.emplace_back();
    allow_route(nullptr);
  } else if (op == "disconnect" && (is_down || attempts_.back().opened)) {
    if (!is_down) end(attempts_.back(), {"pi.client.disconnect", "the disconnect command"});
  } else if ((op == "call" || op == "subscribe") && call == nullptr) {
    on_call(command);
  } else if (op == "abort" && call != nullptr) {
    call->aborted |= !call->over;
    if (call->aborted && !is_down && !attempts_.back().suspect)
      attempts_.back().suspect = {"pi.client.cancel", "an abort", now_};
  } else if (op == "unsubscribe" && call != nullptr && call->succeeded && !call->unsubscribing) {
    call->unsubscribing = true;
  } else if (op == "route") {
    on_route_query();
  } else {
    // The role's page leaves the effect of any other command open.
    blind_ = true;
  }
}

void CallerWatch::on_call(const Value& command) {
  Call& call = calls_.emplace_back(Call{.name = command["name"].text(),
                                        .target = command["target"],
                                        .service_call = command["value"],
                                        .subscribes = command["op"].text() == "subscribe",
                                        .born_aborted = command["aborted"].is_true()});
  if (call.subscribes) {
    call.service_call =
        Value::map({{"serviceId", "$chord.service"},
                    {"member", "subscribe"},
                    {"args", Value::array({nullptr, command["service"], command["mode"]})}});
  }
  call.aborted = call.born_aborted;
  call.fit = fit_of(call);
  calls_by_name_.emplace(call.name, &call);
  if (!call.born_aborted && call.fit != Call::Fit::never) unsent_.push_back(&call);
  if (attempts_.empty() || !attempts_.back().reported_up) return;
  call.due_on = attempts_.size() - 1;
  attempts_.back().may_overflow = has_small_buffer_;
  if (call.fit != Call::Fit::surely)
    attempts_.back().suspect = {"pi.client.oversize-request", "a call that it cannot send", now_};
}

Call::Fit CallerWatch::fit_of(const Call& call) const {
  const Value request = Value::map(
      {{"type", "request"}, {"id", "1"}, {"target", call.target}, {"call", call.service_call}});
  const Result<Bytes> frame = encode_message(Side::client, request, max_frame_length_);
  if (!frame) return Call::Fit::never;
  const bool has_room = frame->size() - kFrameHeaderSize + kRoomForIds <= max_frame_length_;
  const bool is_well_formed = watch::read_call(request, false).op != watch::Op::malformed;
  return has_room && is_well_formed ? Call::Fit::surely : Call::Fit::perhaps;
}

void CallerWatch::on_route_query() {
  Value::Array& answers = route_queries_.emplace_back();
  if (attempts_.empty() || attempts_.back().may_be_down()) answers.emplace_back();
  if (attempts_.empty() || attempts_.back().reported_down) return;
  for (const auto& [sent, route] : attempts_.back().routes) answers.push_back(route);
}

void CallerWatch::allow_route(const Value& route) {
  for (Value::Array& answers : route_queries_) answers.push_back(route);
}

void CallerWatch::end(Attempt& attempt, Ending ending) {
  if (attempt.ending) {
    attempt.ending->needs_code = attempt.ending->needs_protocol_error = false;
    return;
  }
  attempt.ending = ending;
  allow_route(nullptr);
}

Call* CallerWatch::find_call(const Value& name) const {
  const auto found = calls_by_name_.find(name.text());
  return found != calls_by_name_.end() ? found->second : nullptr;
}

Complaint CallerWatch::gave_up(const Attempt& attempt, std::string_view deed) const {
  if (attempt.suspect)
    return {attempt.suspect->rule, fmt::format("{} after {}", deed, attempt.suspect->what)};
  return {attempt.reported_up ? "pi.client.request-id" : "pi.client.handshake",
          fmt::format("{}, though the server had done nothing wrong", deed)};
}

std::vector<std::size_t> CallerWatch::state(const Observation& observation) const {
  if (blind_ || attempts_.empty()) return {};
  const Attempt& attempt = attempts_.back();
  const Call* call = find_call(observation.value["name"]);
  for (const auto& [known, key] :
       {std::pair(&attempt.requests, "id"), std::pair(&attempt.subscriptions, "subscriptionId")}) {
    const auto found = known->find(observation.value[key].text());
    if (found != known->end()) call = found->second;
  }
  const bool is_routed = !attempt.routes.back().second.is_null();
  std::vector<std::size_t> facts = {std::min<std::size_t>(attempts_.size(), 2), attempt.greeted,
                                    attempt.ending ? attempt.ending->what.size() : 0, is_routed};
  if (call == nullptr) return facts;
  facts.insert(facts.end(), {call->subscribes, call->aborted, call->response.has_value(),
                             call->over, call->unsubscribing, static_cast<std::size_t>(call->fit),
                             watch::magnitude(call->updates.size())});
  return facts;
}

}  // namespace wireproof::pi::caller

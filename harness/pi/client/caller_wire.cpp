// What the wire tells of a client's calls.
#include <fmt/core.h>

#include <algorithm>

#include "harness/pi/client/caller_watch.h"

namespace wireproof::pi::caller {
namespace {

// A client may check payloads by Chord's grammar, of which only these two forms are known here.
bool is_plain_snapshot(const Call& call, const Value& snapshot) {
  const Value& state = snapshot["instances"].at(0)["members"].at(0)["ops"].at(0).at(1);
  const Value member = Value::map({{"name", "n"},
                                   {"kind", "state"},
                                   {"sequence", 0},
                                   {"ops", Value::array({Value::array({"r", state})})}});
  const Value instance = Value::map({{"members", Value::array({member})}});
  return call.service_call["args"].at(2) == snapshot["mode"] &&
         snapshot == Value::map({{"serviceId", call.service_call["args"].at(1)},
                                 {"mode", "singleton"},
                                 {"instances", Value::array({instance})}});
}

bool is_plain_update(std::int64_t sequence, const Value& update) {
  const Value replace = Value::array({"r", update["ops"].at(0).at(1)});
  return update == Value::map({{"type", "state"},
                               {"member", "n"},
                               {"sequence", sequence},
                               {"ops", Value::array({replace})}});
}

bool is_request_of(const Call& call, const Value& request) {
  if (call.target != request["target"]) return false;
  if (!call.subscribes) return call.service_call == request["call"];
  const Value& id = request["call"]["args"].at(0);
  const Value& arguments = call.service_call["args"];
  Value expected = call.service_call;
  expected.set("args", Value::array({id, arguments.at(1), arguments.at(2)}));
  return !id.text().empty() && expected == request["call"];
}

Verdict judge_cancel(const Attempt& attempt, const Value& cancel) {
  const auto found = attempt.requests.find(cancel["id"].text());
  // The wire's own monitor blames a cancel that follows no request.
  if (found == attempt.requests.end() || found->second->name.empty()) return std::nullopt;
  Call& call = *found->second;
  const auto complaint = [&](std::string_view what) {
    return Complaint{"pi.client.cancel",
                     fmt::format("the cancel of call {} {}", quote(call.name), what)};
  };
  if (std::exchange(call.cancelled, true)) return complaint("came twice");
  if (call.target != cancel["target"]) return complaint("has another target than its request");
  if (call.aborted || attempt.ending) return std::nullopt;
  return complaint(call.over ? "came after the call was over" : "came with no abort");
}

}  // namespace

void CallerWatch::on_server_event(Attempt& attempt, const Observation& observation) {
  const bool is_data =
      observation.kind == EventKind::message || observation.kind == EventKind::invalid;
  attempt.got_early_data |= is_data && !attempt.said_hello;
  attempt.muted |= observation.kind == EventKind::mute;
  if (observation.kind == EventKind::message) {
    if (!attempt.ending) on_server_message(attempt, observation.value);
  } else if (observation.kind == EventKind::invalid) {
    const bool is_cut = observation.fault.rule == "pi.frame.truncated";
    end(attempt, {.rule = "pi.client.bad-input",
                  .what = is_cut ? "a stream that ended inside a frame" : "bad input",
                  .needs_protocol_error = is_cut});
  } else if (observation.kind == EventKind::close || observation.kind == EventKind::refuse) {
    attempt.closed = true;
    if (!attempt.ending) end(attempt, {"pi.client.disconnect", "the server's close"});
  }
}

void CallerWatch::on_server_message(Attempt& attempt, const Value& message) {
  const std::string& type = message["type"].text();
  if (type == "hello_error") attempt.hello_error_code = message["error"]["code"].text();
  if (attempt.greeted) {
    if (type == "response") return on_response(attempt, message);
    if (type == "service_update") return on_update(attempt, message);
    if (type == "attachment") return on_attachment(attempt, message["attachment"]);
    end(attempt, {"pi.client.late-handshake",
                  type == "hello" ? "a second hello" : "a hello_error behind the hello"});
  } else if (type == "hello_error") {
    end(attempt, {.rule = "pi.client.handshake", .what = "hello_error", .needs_code = true});
  } else if (type != "hello") {
    end(attempt, {"pi.client.handshake", "a first message that is not hello"});
  } else if (message["serverId"].text() != server_id_) {
    end(attempt, {"pi.client.handshake", "the hello of another server"});
  } else {
    attempt.greeted = true;
  }
}

void CallerWatch::on_response(Attempt& attempt, const Value& response) {
  const auto found = attempt.requests.find(response["id"].text());
  if (found == attempt.requests.end() || found->second->response) {
    attempt.stray_id = response["id"].text();
    return end(attempt, {"pi.client.stray-response", "a response that matches no request"});
  }
  Call& call = *found->second;
  call.response = response;
  call.answered = now_;
  if (call.aborted)
    attempt.suspect = {"pi.client.cancel", "the late response to an aborted call", now_};
  blind_ =
      call.subscribes && response["ok"].is_true() && !is_plain_snapshot(call, response["result"]);
}

void CallerWatch::on_update(Attempt& attempt, const Value& message) {
  const std::string& id = message["subscriptionId"].text();
  attempt.updated_ids.insert(id);
  const auto found = attempt.subscriptions.find(id);
  if (found == attempt.subscriptions.end()) {
    attempt.suspect = {"pi.client.updates", "an update for an unknown subscription", now_};
    return;
  }
  Call& call = *found->second;
  attempt.suspect = {"pi.client.updates", "an update", now_};
  blind_ = !call.unsubscribed && !is_plain_update(++call.updates_sent, message["update"]);
  if (!call.unsubscribed) call.updates.push_back(message["update"]);
}

void CallerWatch::on_attachment(Attempt& attempt, const Value& route) {
  if (!route.is_null() && route["serverId"].text() != server_id_)
    return end(attempt, {"pi.client.attachment", "a route on another server"});
  attempt.suspect = {"pi.client.attachment", "an attachment message", now_};
  attempt.routes.emplace_back(now_, route);
  allow_route(route);
  for (const auto& [id, call] : attempt.subscriptions)
    call->route_moved |= call->target.has("sessionId") && call->target != route;
}

Verdict CallerWatch::on_client_event(Attempt& attempt, const Observation& observation) {
  attempt.opened = true;
  if (observation.kind == EventKind::close) {
    attempt.closed = true;
    if (!attempt.may_be_down()) return gave_up(attempt, "the client closed the connection");
    if (!attempt.ending) end(attempt, *attempt.excuse());
  } else if (observation.kind == EventKind::invalid) {
    // A client that gives up may stop at any byte.
    if (observation.fault.rule == "pi.frame.truncated") return std::nullopt;
    for (const Call& call : calls_) {
      if (call.fit != Call::Fit::never) continue;
      return Complaint{"pi.client.oversize-request",
                       fmt::format("call {} cannot be encoded, and yet the client sent this: {}",
                                   quote(call.name), observation.fault.message)};
    }
  } else if (observation.kind == EventKind::message) {
    const std::string& type = observation.value["type"].text();
    attempt.said_hello = true;
    if (type == "request") return on_request(observation.connection, observation.value);
    if (type == "cancel") return judge_cancel(attempt, observation.value);
  }
  return std::nullopt;
}

Verdict CallerWatch::on_request(ConnectionId connection, const Value& request) {
  Attempt& attempt = attempts_[connection];
  const auto is_source = [&](const Call* call) {
    return connection < call->barred_from && is_request_of(*call, request);
  };
  const auto source = std::ranges::find_if(unsent_, is_source);
  Call* call = source != unsent_.end() ? *source : on_unsubscribe_request(request);
  if (call == nullptr) return unasked(connection, request);
  // Equal calls may go out in any order, so their requests cannot be told apart.
  if (source != unsent_.end())
    blind_ = std::any_of(unsent_.erase(source), unsent_.end(), is_source);
  call->sent_on = connection;
  attempt.requests[request["id"].text()] = call;
  // What was sent for an id before its request arrived may have reached the client either side of
  // it.
  blind_ |= attempt.stray_id == request["id"].text();
  if (!call->subscribes) return std::nullopt;
  call->service_call = request["call"];
  call->route_moved = call->target.has("sessionId") && call->target != attempt.routes.back().second;
  blind_ |= attempt.updated_ids.contains(call->subscription_id());
  const Call* twin = std::exchange(attempt.subscriptions[call->subscription_id()], call);
  const bool is_taken = twin != nullptr && !twin->aborted && !twin->unsubscribing &&
                        !twin->route_moved &&
                        (!twin->response || (*twin->response)["ok"].is_true());
  if (!is_taken) return std::nullopt;
  return Complaint{"pi.client.updates", fmt::format("subscriptions {} and {} have the same id",
                                                    quote(twin->name), quote(call->name))};
}

// A library may also end a subscription by itself, once its caller can have no use for it.
Call* CallerWatch::on_unsubscribe_request(const Value& request) {
  Call* ended = nullptr;
  for (Call& call : calls_) {
    if (!call.subscribes || !call.sent_on || call.unsubscribe_request != nullptr) continue;
    const bool is_spent = call.aborted || call.route_moved || attempts_[*call.sent_on].ending ||
                          (call.response && !(*call.response)["ok"].is_true());
    const Value expected = Value::map({{"serviceId", "$chord.service"},
                                       {"member", "unsubscribe"},
                                       {"args", Value::array({call.subscription_id()})}});
    if (expected != request["call"] || call.target != request["target"]) continue;
    if ((call.unsubscribing && !call.unsubscribed) ||
        (ended == nullptr && (is_spent || call.unsubscribing))) {
      ended = &call;
    }
  }
  if (ended == nullptr) return nullptr;
  Call& own = calls_.emplace_back(Call{.over = true});
  ended->unsubscribe_request = &own;
  return &own;
}

Complaint CallerWatch::unasked(ConnectionId connection, const Value& request) const {
  for (auto call = calls_.rbegin(); call != calls_.rend(); ++call) {
    if (!is_request_of(*call, request)) continue;
    const auto complaint = [&](std::string_view rule, std::string_view what) {
      return Complaint{rule, fmt::format("call {} {}", quote(call->name), what)};
    };
    if (call->born_aborted)
      return complaint("pi.client.cancel", "was sent, though it was aborted from the start");
    if (call->sent_on == connection) return complaint("pi.client.request-id", "was sent twice");
    return complaint("pi.client.disconnect",
                     "belongs to an earlier connection, yet was sent on this");
  }
  const bool is_control = request["call"]["serviceId"].text() == "$chord.service";
  return {is_control ? "pi.client.updates" : "pi.client.request-id",
          "no call that is waiting to be sent has this request's target and content"};
}

}  // namespace wireproof::pi::caller

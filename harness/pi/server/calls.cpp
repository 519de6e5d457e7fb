// The Server's calls and subscriptions.
#include "harness/pi/server/server.h"
#include "harness/pi/server/service_call.h"

namespace wireproof::pi {
namespace {

Value take_field(Value& map, std::string_view key) {
  for (Value::Entry& entry : map.edit_entries()) {
    if (entry.key == key) return std::move(entry.value);
  }
  return {};
}

}  // namespace

void Server::on_request(ConnectionId id, Connection& connection, Value request) {
  Value body = take_field(request, "call");
  Call call{id, request["id"].text(), take_field(request, "target"), subscribed_id(body),
            unsubscribed_id(body)};
  const auto refuse = [&](const char* code, const char* message) {
    respond(id, call.id, Outcome::refusal(code, message));
  };
  if (connection.active.contains(call.id)) return refuse("invalid_request", "The id is in use");
  if (!is_service_call(body)) return refuse("invalid_request", "The call is malformed");
  if (call.target["serverId"].text() != server_id_) {
    return refuse("wrong_server", "The target names another server");
  }

  const CallId serial = ++last_call_;
  connection.active.emplace(call.id, serial);
  const Value& target = calls_.emplace(serial, std::move(call)).first->second.target;
  Invocation invocation{serial, {.connection = id}, std::move(body)};
  if (!target.has("sessionId")) return start(invocation);
  router_.admit(
      id, target["sessionId"].text(), target["attachmentId"].text(),
      [this, invocation = std::move(invocation)](ConnectionId, const Scope* route) mutable {
        if (!route) {
          return finish(invocation.call,
                        Outcome::refusal("session_not_attached", "The route is not current"));
        }
        invocation.scope = *route;
        start(invocation);
      });
}

void Server::start(const Invocation& invocation) {
  Call& call = calls_.at(invocation.call);
  call.attachment = invocation.scope.attachment;
  Connection* connection = find_open(call.connection);
  if (call.aborted || !connection) {
    return finish(invocation.call, Outcome::fault("aborted before it started"));
  }
  if (!call.subscribes.empty() &&
      !connection->subscriptions.try_emplace(call.subscribes, Subscription{call.attachment})
           .second) {
    return finish(invocation.call,
                  Outcome::refusal("invalid_request", "The subscription id is in use"));
  }
  call.started = true;
  application_.invoke(invocation);
}

void Server::on_cancel(const Connection& connection, const Value& cancel) {
  const auto active = connection.active.find(cancel["id"].text());
  if (active != connection.active.end() && calls_.at(active->second).target == cancel["target"]) {
    abort(active->second);
  }
}

void Server::abort(CallId call) {
  const auto found = calls_.find(call);
  if (found == calls_.end() || std::exchange(found->second.aborted, true)) return;
  if (found->second.started) application_.abort(call);
}

void Server::finish(CallId call, Outcome outcome) {
  const Call finished = std::move(calls_.extract(call).mapped());
  if (finished.attachment != kServerTarget) router_.settle(finished.attachment);
  Connection* connection = find_open(finished.connection);
  if (!connection) return;
  connection->active.erase(finished.id);
  const bool succeeded = outcome.kind == Outcome::Kind::success;
  if (finished.aborted && !succeeded) outcome = Outcome::refusal("cancelled", "Cancelled");
  respond(finished.connection, finished.id, std::move(outcome));
  if (finished.started) update_subscriptions(finished, *connection, succeeded);
}

void Server::respond(ConnectionId id, const std::string& request, Outcome outcome) {
  if (outcome.kind == Outcome::Kind::fault) {
    outcome = Outcome::refusal("internal_error", "The call failed unexpectedly");
  }
  const bool ok = outcome.kind == Outcome::Kind::success;
  Value response = Value::map({{"type", "response"}, {"id", request}, {"ok", ok}});
  if (outcome.result) response.set("result", std::move(*outcome.result));
  if (!ok)
    response.set("error", Value::map({{"code", outcome.code}, {"message", outcome.message}}));
  send(id, response);
}

void Server::update_subscriptions(const Call& call, Connection& connection, bool succeeded) {
  const bool subscribes = !call.subscribes.empty();
  const auto found =
      connection.subscriptions.find(subscribes ? call.subscribes : call.unsubscribes);
  if (found == connection.subscriptions.end()) return;
  Subscription& subscription = found->second;
  if (subscribes && succeeded) {
    subscription.has_snapshot = true;
    for (Value& update : std::exchange(subscription.early_updates, {})) {
      publish(call.connection, call.subscribes, std::move(update));
    }
  } else if (subscribes || (succeeded && subscription.has_snapshot &&
                            subscription.attachment == call.attachment)) {
    connection.subscriptions.erase(found);
  }
}

void Server::publish(ConnectionId id, const std::string& subscription, Value update) {
  Connection* connection = find_open(id);
  if (!connection) return;
  const auto found = connection->subscriptions.find(subscription);
  if (found == connection->subscriptions.end()) return;
  if (!found->second.has_snapshot) return found->second.early_updates.push_back(std::move(update));
  Value message = Value::map({{"type", "service_update"}, {"subscriptionId", subscription}});
  message.set("update", std::move(update));
  send(id, message);
}

}  // namespace wireproof::pi

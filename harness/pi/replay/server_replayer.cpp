#include <set>

#include "harness/core/json.h"
#include "harness/pi/replay/names.h"
#include "harness/pi/replay/replay.h"
#include "harness/pi/server/service_call.h"

namespace wireproof::pi {
namespace {

class ServerReplayer final : public Replayer {
 public:
  std::string_view rule() const override { return "pi.server.one-response"; }

  void rewrite(const Observation& seen, ReplayLines& lines) override {
    Connection& connection = connections_[seen.connection];
    if (seen.kind == EventKind::close) {
      // Nothing in a script makes a server close for a reason of its own.
      if (seen.from == Side::client || connection.has_failed) lines.keep();
      connections_.erase(seen.connection);
    } else if (seen.from == Side::client) {
      lines.message(seen.from, from_client(connection, seen.value));
    } else if (!connection.ended_subscriptions.contains(seen.value["subscriptionId"].text())) {
      lines.message(seen.from, from_server(connection, seen.value));
    }
  }

  void provoke(const Observation& fault, ReplayLines& lines) override {
    const Connection& connection = connections_[fault.connection];
    if (!connection.is_greeted || connection.has_failed) return;
    lines.message(Side::client, ReplayLines::term(R"($request("roundtrip", $server, $absent))"));
    lines.message(Side::server, ReplayLines::term(R"($answer("roundtrip"))"));
  }

 private:
  struct Connection {
    bool is_greeted = false;
    bool has_failed = false;
    std::set<std::string> cancelled;
    std::set<std::string> ended_subscriptions;  // their updates only crossed the unsubscribe
  };

  Value from_client(Connection& connection, Value message) {
    if (!message.has("target")) return message;
    if (message["type"].text() == "cancel") {
      connection.cancelled.insert(message["id"].text());
    } else {
      connection.cancelled.erase(message["id"].text());
    }
    connection.ended_subscriptions.erase(subscribed_id(message["call"]));
    if (const std::string id = unsubscribed_id(message["call"]); !id.empty())
      connection.ended_subscriptions.insert(id);
    Value target = server_.in(message["target"]);
    if (target.has("attachmentId")) target.set("attachmentId", routes_.use(target["attachmentId"]));
    message.set("target", std::move(target));
    return message;
  }

  Value from_server(Connection& connection, Value message) {
    const std::string type = message["type"].text();
    connection.is_greeted |= type == "hello";
    if (type == "hello") return server_.learn(message);
    // Whether a cancel comes in time is a race.
    if (type == "response" && connection.cancelled.erase(message["id"].text()) != 0)
      return ReplayLines::term("$answer(" + to_json(message["id"]) + ')');
    connection.has_failed |= type == "hello_error";
    if (message.has("error")) {
      message.set("error", Value::map({{"code", message["error"]["code"]},
                                       {"message", ReplayLines::term("_")}}));
    } else if (message["attachment"].is_map()) {
      Value route = server_.in(message["attachment"]);
      route.set("attachmentId", routes_.capture(route["attachmentId"]));
      message.set("attachment", std::move(route));
    }
    return message;
  }

  ServerName server_;
  IdNames routes_{"route"};
  std::map<ConnectionId, Connection> connections_;
};

}  // namespace

std::unique_ptr<Replayer> make_server_replayer() { return std::make_unique<ServerReplayer>(); }

}  // namespace wireproof::pi

#include "harness/pi/client/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/pi/envelope.h"
#include "harness/pi/frame.h"

namespace wireproof::pi {
namespace {

Value control_call(std::string_view member, Value arguments) {
  return Value::map(
      {{"serviceId", "$chord.service"}, {"member", member}, {"args", std::move(arguments)}});
}

class Client final : public Endpoint {
 public:
  Client(const Value& start, Outbox& outbox)
      : outbox_(outbox),
        server_id_(start["serverId"].text()),
        max_frame_length_(kMaxFrameLength.in(start["limits"])),
        max_pending_bytes_(kMaxPendingBytes.in(start["limits"])) {}

  void on_event(ConnectionId id, const Event& event) override {
    if (!connection_ || connection_->id != id) return;
    if (event.kind == EventKind::data) {
      receive(event.bytes);
    } else if (event.kind == EventKind::close || event.kind == EventKind::refuse) {
      drop(connection_->frames.end().has_value());
    }
  }

  void on_command(const Value& command) override {
    const std::string& op = command["op"].text();
    if (op == "connect") return connect();
    if (op == "disconnect" || op == "stop") return drop(false);
    if (op == "call") return call(command, command["value"], {});
    if (op == "subscribe") return subscribe(command);
    if (op == "unsubscribe") return unsubscribe(command["name"].text());
    if (op == "abort") return abort(command["name"].text());
    if (op != "route") throw Error(fmt::format("a pi client has no command \"{}\"", op));
    outbox_.report(
        Value::map({{"event", "route"}, {"value", connection_ ? connection_->route : Value()}}));
  }

 private:
  struct Request {
    std::string name;
    Value target;
    std::string subscription{};  // the id that it subscribes
    bool unsubscribes = false;
    bool aborted = false;
  };

  struct Subscription {
    std::string name;
    Value target;
    std::optional<Value::Array> early_updates = Value::Array();  // until the snapshot comes
  };

  struct Connection {
    ConnectionId id;
    FrameDecoder frames;
    bool greeted = false;
    Value route{};
    std::map<std::string, Request> unanswered{};
    std::map<std::string, Subscription> subscriptions{};
  };

  bool is_up() const { return connection_ && connection_->greeted; }
  std::string fresh_id() { return std::to_string(++ids_used_); }

  void report(std::string_view event, const std::string& name, std::string_view key = {},
              const Value* field = nullptr) {
    Value fields = Value::map({{"event", event}, {"name", name}});
    if (field != nullptr) fields.set(key, *field);
    outbox_.report(std::move(fields));
  }

  bool send(const Value& message) {
    Result<Bytes> frame = encode_message(Side::client, message, max_frame_length_);
    if (!frame || frame->size() > max_pending_bytes_) return false;
    outbox_.send(connection_->id, Event::data(std::move(*frame)));
    return true;
  }

  void connect() {
    if (connection_) return;
    connection_.emplace(Connection{outbox_.connect(), FrameDecoder(max_frame_length_)});
    if (!send(Value::map({{"type", "hello"}, {"version", kProtocolVersion}}))) drop(true);
  }

  void drop(bool protocol_error, const Value* code = nullptr) {
    if (!connection_) return;
    outbox_.send(connection_->id, Event::close());
    for (const auto& [id, request] : connection_->unanswered) report_failure(request, nullptr);
    connection_.reset();
    Value event = Value::map({{"event", "disconnected"}, {"protocolError", protocol_error}});
    if (code != nullptr) event.set("code", *code);
    outbox_.report(std::move(event));
  }

  void report_failure(const Request& request, const Value* code) {
    if (request.unsubscribes) return report("unsubscribed", request.name);
    if (!request.aborted) report("failed", request.name, "code", code);
  }

  bool start_request(const Request& request, const Value& service_call) {
    const std::string id = fresh_id();
    const bool is_sent =
        is_up() &&
        send(Value::map(
            {{"type", "request"}, {"id", id}, {"target", request.target}, {"call", service_call}}));
    if (is_sent) {
      connection_->unanswered.emplace(id, request);
    } else {
      report_failure(request, nullptr);
    }
    return is_sent;
  }

  void call(const Value& command, const Value& service_call, const std::string& subscription) {
    const Request request{command["name"].text(), command["target"], subscription};
    if (command["aborted"].is_true()) return report_failure(request, nullptr);
    if (start_request(request, service_call) && !subscription.empty())
      connection_->subscriptions.emplace(subscription, Subscription{request.name, request.target});
  }

  void subscribe(const Value& command) {
    const std::string id = "s" + fresh_id();
    call(command,
         control_call("subscribe", Value::array({id, command["service"], command["mode"]})), id);
  }

  void unsubscribe(const std::string& name) {
    if (!is_up()) return report("unsubscribed", name);
    auto& subscriptions = connection_->subscriptions;
    const auto found = std::ranges::find_if(subscriptions, [&](const auto& entry) {
      return entry.second.name == name && !entry.second.early_updates;
    });
    if (found == subscriptions.end()) return report("unsubscribed", name);
    const auto ended = subscriptions.extract(found);
    start_request({.name = name, .target = ended.mapped().target, .unsubscribes = true},
                  control_call("unsubscribe", Value::array({ended.key()})));
  }

  void abort(const std::string& name) {
    if (!is_up()) return;
    for (auto& [id, request] : connection_->unanswered) {
      if (request.name != name || request.aborted || request.unsubscribes) continue;
      report_failure(request, nullptr);
      request.aborted = true;
      connection_->subscriptions.erase(request.subscription);
      send(Value::map({{"type", "cancel"}, {"id", id}, {"target", request.target}}));
    }
  }

  void receive(std::string_view bytes) {
    // Handling a message may drop the connection, and the decoder with it.
    Value::Array messages;
    const auto fault =
        connection_->frames.push(bytes, [&](std::string_view payload) -> std::optional<Fault> {
          Result<Value> message = decode_message(Side::server, payload, max_frame_length_);
          if (!message) return message.error();
          messages.push_back(std::move(*message));
          return std::nullopt;
        });
    for (const Value& message : messages) {
      if (connection_) connection_->greeted ? on_message(message) : on_first_message(message);
    }
    if (fault) drop(true);
  }

  void on_first_message(const Value& message) {
    const std::string& type = message["type"].text();
    if (type == "hello_error") return drop(false, &message["error"]["code"]);
    if (type != "hello" || message["serverId"].text() != server_id_) return drop(true);
    connection_->greeted = true;
    outbox_.report(Value::map({{"event", "connected"}}));
  }

  void on_message(const Value& message) {
    const std::string& type = message["type"].text();
    if (type == "response") return on_response(message);
    if (type == "service_update") return on_update(message);
    if (type != "attachment") return drop(true);
    const Value& route = message["attachment"];
    if (!route.is_null() && route["serverId"].text() != server_id_) return drop(true);
    connection_->route = route;
  }

  void on_response(const Value& response) {
    const auto answered = connection_->unanswered.extract(response["id"].text());
    if (answered.empty()) return drop(true);
    const Request& request = answered.mapped();
    if (!response["ok"].is_true() || request.aborted || request.unsubscribes) {
      connection_->subscriptions.erase(request.subscription);
      return report_failure(request, &response["error"]["code"]);
    }
    report("result", request.name, "value", response.find("result"));
    const auto subscription = connection_->subscriptions.find(request.subscription);
    if (subscription == connection_->subscriptions.end()) return;
    std::optional<Value::Array>& early_updates = subscription->second.early_updates;
    for (const Value& update : *early_updates) report("update", request.name, "value", &update);
    early_updates.reset();
  }

  void on_update(const Value& message) {
    const auto found = connection_->subscriptions.find(message["subscriptionId"].text());
    if (found == connection_->subscriptions.end()) return;
    Subscription& subscription = found->second;
    if (subscription.early_updates) return subscription.early_updates->push_back(message["update"]);
    report("update", subscription.name, "value", &message["update"]);
  }

  Outbox& outbox_;
  std::string server_id_;
  std::size_t max_frame_length_;
  std::size_t max_pending_bytes_;
  std::optional<Connection> connection_;
  std::uint64_t ids_used_ = 0;
};

}  // namespace

std::unique_ptr<Endpoint> make_reference_client(const Value& start, Outbox& outbox) {
  return std::make_unique<Client>(start, outbox);
}

}  // namespace wireproof::pi

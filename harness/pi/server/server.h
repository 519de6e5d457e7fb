#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/core/endpoint.h"
#include "harness/pi/frame.h"
#include "harness/pi/server/router.h"

namespace wireproof::pi {

constexpr LimitSpec kHandshakeTimeout = {"handshakeTimeoutMs", 5000, INT32_MAX};

// The server side of pi protocol 8, for any application.
class Server final : public Endpoint {
 public:
  // `start` has "serverId" and "limits".
  Server(const Value& start, Outbox& outbox, Application& application, TaskQueue& tasks);

  void on_event(ConnectionId id, const Event& event) override;
  void on_timer(TimerId timer) override;
  void on_command(const Value& command) override;

  // For the application.
  void finish(CallId call, Outcome outcome);
  void publish(ConnectionId id, const std::string& subscription, Value update);
  Router& router() { return router_; }

 private:
  struct Subscription {
    AttachmentId attachment = kServerTarget;
    bool has_snapshot = false;
    std::vector<Value> early_updates{};
  };
  struct Connection {
    explicit Connection(std::size_t max_frame_length) : frames(max_frame_length) {}

    FrameDecoder frames;
    bool greeted = false;
    bool open = true;  // a closed one lasts until the present step is over
    std::map<std::string, CallId> active;
    std::unordered_map<std::string, Subscription> subscriptions;
  };
  struct Call {
    ConnectionId connection = 0;
    std::string id{};
    Value target{};
    std::string subscribes{};
    std::string unsubscribes{};
    AttachmentId attachment = kServerTarget;
    bool started = false;
    bool aborted = false;
  };

  // server.cpp: connections
  Connection* find_open(ConnectionId id);
  void accept(ConnectionId id);
  void receive(ConnectionId id, Connection& connection, std::string_view bytes);
  void dispatch(ConnectionId id, Connection& connection, Value message);
  void send(ConnectionId id, const Value& message);
  void announce(ConnectionId id, const Scope* route);
  void fail(ConnectionId id, std::string_view code, std::string_view message);
  void close(ConnectionId id);

  // calls.cpp
  void on_request(ConnectionId id, Connection& connection, Value request);
  void on_cancel(const Connection& connection, const Value& cancel);
  void start(const Invocation& invocation);
  void abort(CallId call);
  void respond(ConnectionId id, const std::string& request, Outcome outcome);
  void update_subscriptions(const Call& call, Connection& connection, bool succeeded);

  Outbox& outbox_;
  Application& application_;
  TaskQueue& tasks_;
  Router router_;
  std::string server_id_;
  std::size_t max_frame_length_;
  std::size_t max_pending_bytes_;
  std::chrono::milliseconds handshake_timeout_;
  std::map<ConnectionId, Connection> connections_;
  std::unordered_map<CallId, Call> calls_;
  CallId last_call_ = 0;
  bool stopped_ = false;
};

}  // namespace wireproof::pi

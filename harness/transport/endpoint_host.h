#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "harness/transport/links.h"

namespace wireproof {

// Runs a role's reference endpoint on real sockets.
class EndpointHost final : private Outbox {
 public:
  using Reporter = std::function<void(Value event)>;

  // A server listens on start["url"], and a client connects to it. Throws Error.
  EndpointHost(EventLoop& loop, const Role& role, Value start, Reporter reporter);
  ~EndpointHost() override;
  EndpointHost(const EndpointHost&) = delete;
  EndpointHost& operator=(const EndpointHost&) = delete;

  const Url& url() const { return url_; }
  void command(const Value& command);
  bool has_connections() const { return !links_.empty(); }

 private:
  void send(ConnectionId connection, Event event) override;
  ConnectionId connect() override;
  void set_timer(TimerId timer, std::chrono::milliseconds delay) override;
  void report(Value event) override { reporter_(std::move(event)); }

  ConnectionId adopt(const std::shared_ptr<Link>& link);
  void deliver(ConnectionId connection, const Event& event);

  EventLoop& loop_;
  const Role& role_;
  Url url_;
  Reporter reporter_;
  std::unique_ptr<Listener> listener_;
  std::unordered_map<ConnectionId, std::shared_ptr<Link>> links_;
  ConnectionId next_connection_ = 0;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();  // for handlers that outlive the host
  std::unique_ptr<Endpoint> endpoint_;
};

}  // namespace wireproof

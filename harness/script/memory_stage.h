#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "harness/script/stage.h"

namespace wireproof {

// Plays against an endpoint in this process, with no sockets. Its clock only moves while nothing
// else can happen, so a play is deterministic and never waits.
class MemoryStage final : public Stage {
 public:
  // The endpoint is the role's reference, unless `make` is given.
  MemoryStage(const Role& role, const Limits& limits, const EndpointFactory& make = {});

  const Value& start_fields() const override { return start_fields_; }
  void set_delivery(Delivery delivery) override { delivery_ = delivery; }
  void send(ConnectionId connection, Event event) override;
  void hold(ConnectionId connection, bool held) override;
  void restart_timeout() override;
  std::optional<StageEvent> next(bool wait) override;

 private:
  struct Pipe {
    Bytes unsent;  // held bytes, or the fragments of a message
    bool held = false;
    bool muted = false;
    bool closed = false;
  };

  class EndpointSide final : public Outbox {
   public:
    explicit EndpointSide(MemoryStage& stage) : stage_(stage) {}
    void send(ConnectionId connection, Event event) override;
    ConnectionId connect() override;
    void set_timer(TimerId timer, std::chrono::milliseconds delay) override;
    void report(Value event) override;

   private:
    MemoryStage& stage_;
  };

  bool is_websocket() const { return role_.protocol->transport == Transport::websocket; }
  Event opening(const Value& options) const;
  void send_data(ConnectionId connection, std::string_view bytes);
  void run_endpoint();

  const Role& role_;
  Value start_fields_;
  Delivery delivery_ = Delivery::whole;
  std::map<ConnectionId, Pipe> pipes_;
  ConnectionId next_connection_ = 0;
  std::deque<StageEvent> to_endpoint_;
  std::deque<StageEvent> to_script_;
  std::chrono::milliseconds now_{0};
  std::chrono::milliseconds deadline_{0};
  std::multimap<std::chrono::milliseconds, TimerId> timers_;
  EndpointSide outbox_{*this};
  std::unique_ptr<Endpoint> endpoint_;
};

}  // namespace wireproof

#pragma once

#include <deque>
#include <map>

#include "harness/script/stage.h"
#include "harness/transport/links.h"

namespace wireproof {

// Plays over real sockets. By itself it reaches a server that is already running; AdapterStage adds
// a candidate that takes commands.
class SocketStage : public Stage {
 public:
  // start_fields["url"] is the server's address.
  SocketStage(EventLoop& loop, const Role& role, Value start_fields, Clock::duration timeout);
  ~SocketStage() override { abort_links(); }
  SocketStage(const SocketStage&) = delete;
  SocketStage& operator=(const SocketStage&) = delete;

  const Value& start_fields() const override { return start_fields_; }
  void set_delivery(Delivery delivery) override { delivery_ = delivery; }
  void send(ConnectionId connection, Event event) override;
  void hold(ConnectionId connection, bool held) override;
  void restart_timeout() override { deadline_ = Clock::now() + timeout_; }
  std::optional<StageEvent> next(bool wait) override;

 protected:
  // Listens on start_fields["url"] for a client candidate, and puts the real port in it.
  void listen();
  void add_start_fields(const Value& fields) { start_fields_ = overlaid(start_fields_, fields); }
  void receive(ConnectionId connection, Event event);
  void abort_links();

  virtual void send_command(const Value& command);
  // Throws if the candidate is known to have gone.
  virtual void check_candidate() const {}

 private:
  void adopt(ConnectionId connection, const std::shared_ptr<Link>& link);

  EventLoop& loop_;
  const Role& role_;
  Value start_fields_;
  Clock::duration timeout_;
  Clock::time_point deadline_;
  Delivery delivery_ = Delivery::whole;
  std::unique_ptr<Listener> listener_;
  std::map<ConnectionId, std::shared_ptr<Link>> links_;
  std::size_t closed_links_ = 0;
  std::deque<StageEvent> received_;
  std::size_t received_bytes_ = 0;
};

}  // namespace wireproof

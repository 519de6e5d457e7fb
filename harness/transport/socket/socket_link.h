#pragma once

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <optional>

#include "harness/transport/event_loop.h"
#include "harness/transport/link.h"

namespace wireproof {

// A link over any descriptor. Private to the socket files.
class SocketLink final : public Link, public std::enable_shared_from_this<SocketLink> {
 public:
  explicit SocketLink(EventLoop& loop);

  // Gives the link its descriptor, at once or when connected. `first` is its first event.
  void attach(int descriptor, std::optional<EventKind> first);
  void refuse(std::string reason);

  void start(Handler handler) override;
  void send(Event event) override;
  void hold(bool held) override;
  void set_delivery(Delivery delivery) override { delivery_ = delivery; }
  std::size_t backlog() const override { return backlog_; }
  void limit_backlog(std::size_t bytes) override { backlog_limit_ = bytes; }
  void pause(bool paused) override;
  void abort() override;

 private:
  struct Piece {
    Bytes bytes;
    bool paced = false;
    std::size_t written = 0;
  };

  void begin();
  void emit(Event event);
  void read();
  void on_read(bool failed, std::size_t size);
  void enqueue(Bytes bytes);
  void write();
  bool must_wait_for_reader();
  void watch_for_hangup();
  void close_when_written();
  void finish_writing();

  EventLoop& loop_;
  boost::asio::posix::stream_descriptor stream_;
  boost::asio::steady_timer linger_;
  Handler handler_;
  std::optional<Event> first_event_;
  Bytes read_buffer_;
  Bytes held_bytes_;
  std::deque<Piece> queue_;
  std::optional<Clock::time_point> pace_deadline_;
  std::size_t backlog_ = 0;
  std::size_t backlog_limit_ = SIZE_MAX;
  Delivery delivery_ = Delivery::whole;
  bool begun_ = false;
  bool held_ = false;
  bool has_paused_ = false;
  bool paused_ = false;
  bool muted_ = false;
  bool reading_ = false;
  bool write_waiting_ = false;
  bool closing_ = false;
  bool peer_closed_ = false;
  bool aborted_ = false;
};

}  // namespace wireproof

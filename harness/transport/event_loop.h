#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}

namespace wireproof {

using Clock = std::chrono::steady_clock;

// One thread's sockets, pipes and timers. Handlers run only inside run_until, and an exception from
// one comes out of it. It must outlive every link and listener made on it.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  // Runs handlers until `done` holds (true) or the deadline passes (false).
  bool run_until(const std::function<bool()>& done,
                 Clock::time_point deadline = Clock::time_point::max());
  // Runs the handlers that are ready now, and says whether there were any.
  bool poll();
  void post(std::function<void()> handler);
  void after(Clock::duration delay, std::function<void()> handler);

  // For the transport folder alone.
  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

}  // namespace wireproof

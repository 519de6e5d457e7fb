#include "harness/transport/event_loop.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>

namespace wireproof {

EventLoop::EventLoop() : context_(std::make_unique<boost::asio::io_context>(1)) {
  // A peer that has gone must show as a failed write.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  context_->get_executor().on_work_started();
}

EventLoop::~EventLoop() = default;

bool EventLoop::run_until(const std::function<bool()>& done, Clock::time_point deadline) {
  while (!done()) {
    if (deadline == Clock::time_point::max()) {
      context_->run_one();
    } else if (context_->run_one_until(deadline) == 0) {
      // If this process was kept from running, what it waits for may have come meanwhile.
      poll();
      return done();
    }
  }
  return true;
}

bool EventLoop::poll() {
  // Bounded, since a peer that floods always leaves another handler ready.
  constexpr int kMostHandlers = 64;
  int count = 0;
  while (count < kMostHandlers && context_->poll_one() > 0) ++count;
  return count > 0;
}

void EventLoop::post(std::function<void()> handler) {
  boost::asio::post(*context_, std::move(handler));
}

void EventLoop::after(Clock::duration delay, std::function<void()> handler) {
  auto timer = std::make_shared<boost::asio::steady_timer>(*context_, delay);
  timer->async_wait(
      [timer, handler = std::move(handler)](boost::system::error_code) { handler(); });
}

}  // namespace wireproof

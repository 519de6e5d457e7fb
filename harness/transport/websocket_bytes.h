#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/role.hpp>
#include <memory>

#include "harness/transport/link.h"

namespace wireproof {

// A byte-stream link as the stream that Beast reads and writes. For websocket.cpp alone.
//
// A write is always taken whole and at once. That is what lets Beast's blocking writes be used
// beside its pending read, so that frames reach the link in the order of the calls.
class BeastBytes {
 public:
  using executor_type = boost::asio::io_context::executor_type;
  using ErrorCode = boost::system::error_code;

  BeastBytes(boost::asio::io_context& context, std::shared_ptr<Link> link)
      : executor_(context.get_executor()),
        arrival_(context, boost::asio::steady_timer::time_point::max()),
        link_(std::move(link)) {}

  executor_type get_executor() const { return executor_; }
  Link& link() const { return *link_; }

  void receive(std::string_view bytes) {
    if (has_ended_) return;
    unread_.commit(
        boost::asio::buffer_copy(unread_.prepare(bytes.size()), boost::asio::buffer(bytes)));
    update_pause();
    arrival_.cancel();
  }

  // Puts back what the HTTP parser read beyond the request.
  void put_back(boost::beast::flat_buffer bytes) {
    bytes.commit(boost::asio::buffer_copy(bytes.prepare(unread_.size()), unread_.data()));
    unread_ = std::move(bytes);
  }

  void receive_end() {
    has_ended_ = true;
    arrival_.cancel();
  }

  void pause(bool paused) {
    is_paused_ = paused;
    update_pause();
  }

  // Beast writes a masked frame in pieces. Corked, they make one write, for the link to cut.
  void cork(bool corked) {
    is_corked_ = corked;
    if (!corked && !unwritten_.empty()) link_->send(Event::data(std::exchange(unwritten_, {})));
  }

  // Sends nothing more. The link goes on reading, so the peer gets no reset that loses our last
  // frame; what it reads is dropped.
  void shut_down() {
    if (std::exchange(is_shut_, true)) return;
    link_->send(Event::close());
    receive_end();
    unread_.clear();
    pause(false);
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
    error = {};
    const std::size_t size = boost::asio::buffer_size(buffers);
    if (is_shut_) return size;
    unwritten_.resize(unwritten_.size() + size);
    boost::asio::buffer_copy(boost::asio::buffer(unwritten_) + (unwritten_.size() - size), buffers);
    cork(is_corked_);
    return size;
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    ErrorCode error;
    const std::size_t size = write_some(buffers, error);
    boost::asio::post(executor_, [size, next = std::move(handler)]() mutable { next({}, size); });
  }

  // The wait belongs to the event loop, so a link that never closes is freed with it.
  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    auto complete = [this, buffers, next = std::move(handler)](ErrorCode = {}) mutable {
      const bool is_eof = has_ended_ && unread_.size() == 0;
      const std::size_t size = boost::asio::buffer_copy(buffers, unread_.data());
      unread_.consume(size);
      update_pause();
      next(is_eof ? ErrorCode(boost::asio::error::eof) : ErrorCode(), size);
    };
    if (has_ended_ || unread_.size() > 0) return boost::asio::post(executor_, std::move(complete));
    arrival_.async_wait(std::move(complete));
  }

  // Beast's type checks ask for these; nothing calls them.
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, ErrorCode& error);

  template <class Handler>
  friend void async_teardown(boost::beast::role_type /*role*/, BeastBytes& bytes, Handler handler) {
    bytes.shut_down();
    boost::asio::post(bytes.executor_, [next = std::move(handler)]() mutable { next({}); });
  }

  friend void beast_close_socket(BeastBytes& bytes) { bytes.shut_down(); }

 private:
  static constexpr std::size_t kMostUnread = 256U << 10U;

  void update_pause() {
    const bool wanted = is_paused_ || unread_.size() > kMostUnread;
    if (std::exchange(link_is_paused_, wanted) != wanted) link_->pause(wanted);
  }

  executor_type executor_;
  boost::asio::steady_timer arrival_;  // never expires: cancelling it wakes the reader
  std::shared_ptr<Link> link_;
  boost::beast::flat_buffer unread_;
  Bytes unwritten_;
  bool has_ended_ = false;
  bool is_shut_ = false;
  bool is_corked_ = false;
  bool is_paused_ = false;
  bool link_is_paused_ = false;
};

}  // namespace wireproof

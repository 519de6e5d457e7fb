#include "harness/transport/socket/socket_link.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace wireproof {
namespace {

using boost::asio::posix::stream_descriptor;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::size_t kFirstReadSize = 4U << 10U;
constexpr std::size_t kLargestReadSize = 256U << 10U;
constexpr auto kLinger = 5s;
// Pacing only shapes the delivery: when a peer is slower than this, pieces merely arrive together.
constexpr auto kPacePoll = 20us;
constexpr auto kLongestPace = 50ms;
constexpr auto kHangupPoll = 5ms;

}  // namespace

SocketLink::SocketLink(EventLoop& loop)
    : loop_(loop), stream_(loop.context()), linger_(loop.context()) {}

void SocketLink::attach(int descriptor, std::optional<EventKind> first) {
  if (aborted_) {
    ::close(descriptor);
    return;
  }
  stream_.assign(descriptor);
  stream_.non_blocking(true);
  if (first) first_event_ = Event{.kind = *first};
  begin();
  write();
}

void SocketLink::refuse(std::string reason) {
  first_event_ = Event{.kind = EventKind::refuse, .bytes = std::move(reason)};
  begin();
}

void SocketLink::start(Handler handler) {
  handler_ = std::move(handler);
  begin();
}

void SocketLink::begin() {
  if (!handler_ || !(stream_.is_open() || first_event_)) return;
  loop_.post([self = shared_from_this(), this] {
    if (first_event_) emit(*std::exchange(first_event_, std::nullopt));
    begun_ = true;
    read();
  });
}

void SocketLink::emit(Event event) {
  if (!handler_) return;
  const bool last = event.kind == EventKind::close || event.kind == EventKind::refuse;
  // The handler may abort the link, which must not destroy it while it runs.
  Handler handler = std::exchange(handler_, nullptr);
  handler(std::move(event));
  if (!last && !aborted_) handler_ = std::move(handler);
}

void SocketLink::read() {
  if (!begun_ || reading_ || muted_ || peer_closed_ || !stream_.is_open()) return;
  if (!closing_ && (paused_ || backlog_ > backlog_limit_)) return;
  reading_ = true;
  if (read_buffer_.empty()) read_buffer_.resize(kFirstReadSize);
  stream_.async_read_some(boost::asio::buffer(read_buffer_),
                          [self = shared_from_this()](error_code error, std::size_t size) {
                            self->on_read(error.failed(), size);
                          });
}

void SocketLink::on_read(bool failed, std::size_t size) {
  reading_ = false;
  if (failed) {
    peer_closed_ = true;
    emit(Event::close());
    close_when_written();
    return;
  }
  emit(Event::data(read_buffer_.substr(0, size)));
  if (size == read_buffer_.size() && size < kLargestReadSize) read_buffer_.resize(4 * size);
  read();
}

void SocketLink::send(Event event) {
  if (closing_ || aborted_) return;
  if (event.kind == EventKind::close) {
    close_when_written();
  } else if (event.kind == EventKind::mute) {
    muted_ = true;
    watch_for_hangup();
  } else if (event.kind == EventKind::data) {
    backlog_ += event.bytes.size();
    if (held_ && held_bytes_.empty()) {
      held_bytes_ = std::move(event.bytes);
    } else if (held_) {
      held_bytes_ += event.bytes;
    } else {
      enqueue(std::move(event.bytes));
    }
  }
}

// Asio has no wait for a TCP peer's FIN behind unread bytes.
void SocketLink::watch_for_hangup() {
  pollfd hangup{.fd = stream_.native_handle(), .events = POLLRDHUP};
  muted_ = stream_.is_open() && ::poll(&hangup, 1, 0) <= 0;
  if (!muted_) return read();
  loop_.after(kHangupPoll, [self = shared_from_this()] { self->watch_for_hangup(); });
}

void SocketLink::hold(bool held) {
  held_ = held;
  if (!held) enqueue(std::exchange(held_bytes_, {}));
}

void SocketLink::pause(bool paused) {
  paused_ = paused;
  read();
}

void SocketLink::abort() {
  aborted_ = true;
  handler_ = nullptr;
  queue_.clear();
  backlog_ = 0;
  linger_.cancel();
  error_code ignored;
  ignored = stream_.close(ignored);
}

void SocketLink::enqueue(Bytes bytes) {
  if (bytes.empty()) return;
  if (delivery_ == Delivery::split || delivery_ == Delivery::bytewise) {
    for (const std::string_view piece : cut_for(delivery_, bytes))
      queue_.push_back({Bytes(piece), true});
  } else if (!queue_.empty() && queue_.back().bytes.size() + bytes.size() < kLargestReadSize) {
    queue_.back().bytes += bytes;
  } else {
    queue_.push_back({std::move(bytes)});
  }
  write();
}

void SocketLink::write() {
  if (write_waiting_ || !stream_.is_open()) return;
  const auto resume = [this] {
    write_waiting_ = true;
    return [self = shared_from_this()](auto... /*error*/) {
      self->write_waiting_ = false;
      self->write();
      self->read();
    };
  };
  while (!queue_.empty()) {
    Piece& piece = queue_.front();
    if (piece.paced && piece.written == 0 && must_wait_for_reader()) {
      loop_.after(kPacePoll, resume());
      return;
    }
    const std::string_view rest = std::string_view(piece.bytes).substr(piece.written);
    error_code error;
    std::size_t written = stream_.write_some(boost::asio::buffer(rest), error);
    if (error == boost::asio::error::would_block) {
      stream_.async_wait(stream_descriptor::wait_write, resume());
      return;
    }
    // The peer has gone, but its last words may still be there to read.
    if (error) written = rest.size();
    backlog_ -= written;
    piece.written += written;
    if (written == rest.size()) queue_.pop_front();
  }
  if (closing_) finish_writing();
}

bool SocketLink::must_wait_for_reader() {
  // TCP counts unacknowledged bytes instead, and delays its acknowledgements: pause just once.
  int domain = 0;
  socklen_t size = sizeof domain;
  ::getsockopt(stream_.native_handle(), SOL_SOCKET, SO_DOMAIN, &domain, &size);
  if (domain != AF_UNIX) return has_paused_ = !has_paused_;
  int unread = 0;
  if (!pace_deadline_) pace_deadline_ = Clock::now() + kLongestPace;
  if (::ioctl(stream_.native_handle(), TIOCOUTQ, &unread) == 0 && unread > 0) {
    if (Clock::now() < *pace_deadline_) return true;
    for (Piece& piece : queue_) piece.paced = false;
  }
  pace_deadline_.reset();
  return false;
}

void SocketLink::close_when_written() {
  if (aborted_) return;
  if (!std::exchange(closing_, true)) {
    linger_.expires_after(kLinger);
    linger_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (cancelled) return;
      self->emit(Event::close());
      self->abort();
    });
  }
  hold(false);
  write();
  read();
}

// Closing with bytes unread would reset the connection, and could destroy what was just written.
// Only a muted link means to.
void SocketLink::finish_writing() {
  if (muted_) {
    return loop_.post([self = shared_from_this()] {
      self->emit(Event::close());
      self->abort();
    });
  }
  if (peer_closed_ || (::shutdown(stream_.native_handle(), SHUT_WR) != 0 && errno == ENOTSOCK))
    abort();
}

}  // namespace wireproof

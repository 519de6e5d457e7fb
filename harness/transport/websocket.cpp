#include "harness/transport/websocket.h"

#include <fmt/core.h>

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <optional>
#include <vector>

#include "harness/core/error.h"
#include "harness/core/text.h"
#include "harness/transport/websocket_bytes.h"

namespace wireproof {
namespace {

namespace http = boost::beast::http;
namespace ws = boost::beast::websocket;

constexpr std::size_t kMostBytesFromClient = 4U << 20U;
constexpr std::size_t kMostBytesFromServer = 16U << 20U;
constexpr std::uint32_t kMostHeaderBytes = 64U << 10U;
constexpr int kCloseFrameWithoutCode = 1005;
constexpr std::chrono::seconds kCloseHandshakeWait{5};

using UpgradeRequest = http::request<http::empty_body>;

Value describe_upgrade(const UpgradeRequest& request) {
  Value headers = Value::map();
  for (const auto& field : request)
    headers.set(lower_case(field.name_string()), std::string(field.value()));
  const std::string target(request.target());
  return Value::map({{"path", target.substr(0, target.find('?'))}, {"headers", headers}});
}

// A line break would let a header's text write further headers.
void check_headers(const Value& headers) {
  for (const auto& [name, text] : headers.entries()) {
    const std::string line = name + text.text();
    if (name.empty() || line.size() >= kMostHeaderBytes / 2 ||
        line.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      throw Error("an upgrade header has no name, is too long, or holds a line break");
    }
  }
}

class WebSocketLink final : public Link, public std::enable_shared_from_this<WebSocketLink> {
 public:
  struct Dial {
    Url url;
    Value headers;
  };

  // A server has no `dial`.
  WebSocketLink(EventLoop& loop, std::shared_ptr<Link> link, std::optional<Dial> dial)
      : loop_(loop), stream_(loop.context(), std::move(link)), dial_(std::move(dial)) {
    stream_.auto_fragment(false);
    stream_.write_buffer_bytes(64U << 10U);
    stream_.read_message_max(dial_ ? kMostBytesFromServer : kMostBytesFromClient);
    stream_.control_callback([this](ws::frame_type type, boost::beast::string_view payload) {
      if (type == ws::frame_type::close) has_close_frame_ = true;
      if (type == ws::frame_type::ping) emit({EventKind::ping, Bytes(payload)});
      if (type == ws::frame_type::pong) emit({EventKind::pong, Bytes(payload)});
    });
  }

  void start(Handler handler) override {
    handler_ = std::move(handler);
    bytes().link().start([weak = weak_from_this()](Event event) {
      if (const auto self = weak.lock()) self->on_bytes(std::move(event));
    });
    dial_ ? request_upgrade() : read_upgrade();
  }

  void send(Event event) override {
    if (event.kind == EventKind::open) return;
    const bool is_control = event.kind == EventKind::ping || event.kind == EventKind::pong;
    if (is_control && event.bytes.size() > ws::ping_data::static_capacity) {
      throw Error("a ping or pong holds at most 125 bytes");
    }
    if (phase_ == Phase::deciding && event.kind == EventKind::accept) return accept();
    if (phase_ == Phase::deciding && event.kind == EventKind::refuse) return refuse(event.code);
    if (!dial_ && phase_ < Phase::open && event.kind == EventKind::close) return drop();
    once_open([this, sent = std::move(event)] { write(sent); });
  }

  void hold(bool held) override {
    once_open([this, held] { bytes().link().hold(held); });
  }

  void set_delivery(Delivery delivery) override {
    once_open([this, delivery] { bytes().link().set_delivery(delivery); });
  }

  std::size_t backlog() const override { return stream_.next_layer().link().backlog(); }
  void limit_backlog(std::size_t most) override { bytes().link().limit_backlog(most); }
  void pause(bool paused) override { bytes().pause(paused); }

  void abort() override {
    phase_ = Phase::over;
    bytes().link().abort();
    bytes().receive_end();
    // The handler may be the caller, so it cannot be destroyed here.
    loop_.post([self = shared_from_this()] { self->handler_ = nullptr; });
  }

 private:
  using ErrorCode = BeastBytes::ErrorCode;
  enum class Phase : std::uint8_t { upgrading, deciding, open, closing, over };

  BeastBytes& bytes() { return stream_.next_layer(); }

  void emit(Event event) {
    if (phase_ != Phase::over) handler_(std::move(event));
  }

  void finish(Event last) {
    if (std::exchange(phase_, Phase::over) == Phase::over) return;
    bytes().shut_down();
    std::exchange(handler_, nullptr)(std::move(last));
  }

  void once_open(std::function<void()> action) {
    phase_ < Phase::open ? waiting_.push_back(std::move(action)) : action();
  }

  void on_bytes(Event event) {
    if (event.kind == EventKind::data) bytes().receive(event.bytes);
    if (event.kind == EventKind::refuse)
      finish(std::move(event));
    else if (event.kind == EventKind::close) {
      bytes().receive_end();
      if (phase_ == Phase::deciding) finish(Event::close());
    }
  }

  void request_upgrade() {
    stream_.set_option(
        ws::stream_base::decorator([headers = dial_->headers](ws::request_type& request) {
          request.set(http::field::user_agent, "wireproof");
          for (const auto& [name, text] : headers.entries()) {
            request.erase(name);
            if (!text.is_null()) request.set(name, text.text());
          }
        }));
    const Url& url = dial_->url;
    const std::string path = url.path.empty() ? "/" : url.path;
    stream_.async_handshake(
        response_, url.authority(), url.query.empty() ? path : path + "?" + url.query,
        [self = shared_from_this()](ErrorCode error) { self->on_answer(error); });
  }

  void on_answer(ErrorCode error) {
    if (phase_ == Phase::over) return;
    if (!error) {
      begin();
      return emit({.kind = EventKind::accept});
    }
    const bool has_status = error == ws::error::upgrade_declined;
    finish({.kind = EventKind::refuse,
            .bytes = has_status ? "" : "no WebSocket upgrade: " + error.message(),
            .code = has_status ? static_cast<int>(response_.result_int()) : 0});
  }

  void read_upgrade() {
    request_.header_limit(kMostHeaderBytes);
    http::async_read(
        bytes(), message_, request_, [self = shared_from_this()](ErrorCode error, std::size_t) {
          if (error || self->phase_ == Phase::over) return self->finish(Event::close());
          self->phase_ = Phase::deciding;
          self->emit({.kind = EventKind::open, .value = describe_upgrade(self->request_.get())});
        });
  }

  void accept() {
    bytes().put_back(std::exchange(message_, {}));
    ErrorCode error;
    stream_.accept(request_.get(), error);
    error ? drop() : begin();
  }

  void refuse(int status) {
    bytes().link().send(Event::data(fmt::format(
        "HTTP/1.1 {} Refused\r\nConnection: close\r\nContent-Length: 0\r\n\r\n", status)));
    drop();
  }

  void begin() {
    phase_ = Phase::open;
    read();
    for (const auto& action : std::exchange(waiting_, {})) action();
  }

  // Closes with no Close frame.
  void drop() {
    phase_ = Phase::closing;
    bytes().shut_down();
    loop_.post([self = shared_from_this()] { self->finish(Event::close()); });
  }

  void read() {
    stream_.async_read(message_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      self->on_message(error);
    });
  }

  void on_message(ErrorCode error) {
    if (error) return finish(close_event(error));
    Bytes payload = boost::beast::buffers_to_string(message_.data());
    message_.clear();
    emit({stream_.got_text() ? EventKind::data : EventKind::binary, std::move(payload)});
    if (phase_ != Phase::over) read();
  }

  Event close_event(ErrorCode error) const {
    if (has_close_frame_ || stream_.reason()) {
      return Event::close(stream_.reason() ? stream_.reason().code : kCloseFrameWithoutCode);
    }
    const bool is_fault =
        error == ws::condition::protocol_violation || error == ws::error::message_too_big;
    return {EventKind::close, is_fault ? error.message() : "", kNoCloseFrame};
  }

  // Errors are left to the read, which meets them too.
  void write(const Event& event) {
    if (phase_ != Phase::open || !stream_.is_open()) return;
    if (event.kind == EventKind::mute) return bytes().link().send(event);
    if (event.kind == EventKind::close) return close(event.code);
    ErrorCode error;
    bytes().cork(true);
    if (event.kind == EventKind::ping || event.kind == EventKind::pong) {
      const ws::ping_data payload(event.bytes.data(), event.bytes.size());
      event.kind == EventKind::ping ? stream_.ping(payload, error) : stream_.pong(payload, error);
    } else if (event.kind != EventKind::accept && event.kind != EventKind::refuse) {
      stream_.binary(event.kind == EventKind::binary);
      stream_.write_some(event.kind != EventKind::fragment, boost::asio::buffer(event.bytes),
                         error);
    }
    bytes().cork(false);
  }

  void close(int code) {
    if (code == kNoCloseFrame) return drop();
    phase_ = Phase::closing;
    const auto sent = static_cast<std::uint16_t>(code == kCloseFrameWithoutCode ? 0 : code);
    stream_.async_close(sent, [self = shared_from_this()](ErrorCode error) {
      self->finish(self->close_event(error));
    });
    loop_.after(kCloseHandshakeWait, [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->finish(Event::close());
    });
  }

  EventLoop& loop_;
  ws::stream<BeastBytes, /*deflateSupported=*/false> stream_;
  std::optional<Dial> dial_;
  Handler handler_;
  Phase phase_ = Phase::upgrading;
  std::vector<std::function<void()>> waiting_;
  http::request_parser<http::empty_body> request_;
  ws::response_type response_;
  boost::beast::flat_buffer message_;
  bool has_close_frame_ = false;
};

}  // namespace

std::shared_ptr<Link> websocket_client(EventLoop& loop, std::shared_ptr<Link> bytes, const Url& url,
                                       const Value& headers) {
  check_headers(headers);
  return std::make_shared<WebSocketLink>(loop, std::move(bytes), WebSocketLink::Dial{url, headers});
}

std::shared_ptr<Link> websocket_server(EventLoop& loop, std::shared_ptr<Link> bytes) {
  return std::make_shared<WebSocketLink>(loop, std::move(bytes), std::nullopt);
}

}  // namespace wireproof

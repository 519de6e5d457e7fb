// Reads a WebSocket without taking part in it: each direction's bytes are copied to a WebSocket
// link of our own, whose answers go nowhere.
#include <array>
#include <charconv>

#include "harness/connect/http_head.h"
#include "harness/trace/tap.h"
#include "harness/transport/websocket.h"

namespace wireproof {
namespace {

constexpr int kSwitchingProtocols = 101;

class FedLink final : public Link {
 public:
  void feed(std::string_view bytes) { handler_(Event::data(Bytes(bytes))); }
  Bytes take_written() { return std::exchange(written_, {}); }

  void start(Handler handler) override { handler_ = std::move(handler); }
  void send(Event event) override { written_ += event.bytes; }
  void hold(bool /*held*/) override {}
  void set_delivery(Delivery /*delivery*/) override {}
  std::size_t backlog() const override { return 0; }
  void limit_backlog(std::size_t /*bytes*/) override {}
  void pause(bool /*paused*/) override {}
  void abort() override {}

 private:
  Handler handler_;
  Bytes written_;
};

// Compressed messages could not be read, so the offer to compress is the one thing not passed on.
Bytes without_extensions(std::string_view head) {
  Bytes kept(head);
  for (const HttpField& field : http_fields(head)) {
    if (field.name == "sec-websocket-extensions")
      kept.erase(kept.find(field.line), field.line.size());
  }
  return kept;
}

class UpgradeTap final : public Tap {
 public:
  UpgradeTap(std::string path, Secrets& secrets, Sinks sinks)
      : path_(std::move(path)), secrets_(secrets), sinks_(std::move(sinks)) {}

  Bytes pass(Side from, Bytes chunk) override {
    if (phase_ == Phase::http && from == Side::client) return read_request(chunk);
    if (phase_ == Phase::upgrading && from == Side::server) {
      read_answer(chunk);
    } else if (phase_ == Phase::upgrading) {
      early_frames_ += chunk;
      if (early_frames_.size() > kLongestHttpHead)
        give_up("the client did not wait for the upgrade");
    } else if (phase_ == Phase::open) {
      feed(from, chunk);
    }
    return chunk;
  }

  void close(Side from) override {
    if (phase_ == Phase::upgrading || phase_ == Phase::open) record(from, Event::close());
  }

 private:
  enum class Phase : std::uint8_t { http, upgrading, open, over };

  struct Reader {
    std::shared_ptr<FedLink> bytes = std::make_shared<FedLink>();
    std::shared_ptr<Link> messages{};
  };

  // A request starts with a chunk, since a client waits for each answer.
  Bytes read_request(std::string_view chunk) {
    head_ += chunk;
    constexpr std::string_view kGet = "GET ";
    const std::size_t size = http_head_size(head_);
    const bool is_get = head_.starts_with(kGet) || (is_new_ && kGet.starts_with(head_));
    if (is_get && size == 0 && head_.size() <= kLongestHttpHead) return {};
    is_new_ = false;
    Bytes bytes = std::exchange(head_, {});
    if (!is_get || size == 0) return bytes;
    const std::string_view head = std::string_view(bytes).substr(0, size);
    secrets_.add_request(head);
    const std::string_view target = http_subject(head);
    if (target.substr(0, target.find('?')) != path_) return bytes;
    phase_ = Phase::upgrading;
    early_frames_ = bytes.substr(size);
    record(Side::client, {.kind = EventKind::open});
    return without_extensions(head) + early_frames_;
  }

  void read_answer(std::string_view chunk) {
    head_ += chunk;
    const std::size_t size = http_head_size(head_);
    if (size == 0 && head_.size() <= kLongestHttpHead) return;
    const std::string_view digits = http_subject(head_).substr(0, 3);
    int status = 0;
    std::from_chars(digits.begin(), digits.end(), status);
    if (size == 0 || status <= 0) return give_up("the server's answer to the upgrade is not HTTP");
    if (status != kSwitchingProtocols)
      return record(Side::server, {.kind = EventKind::refuse, .code = status});
    record(Side::server, {.kind = EventKind::accept});
    phase_ = Phase::open;
    open_readers();
    feed(Side::client, std::exchange(early_frames_, {}));
    feed(Side::server, std::exchange(head_, {}).substr(size));
  }

  // The two readers shake hands with each other.
  void open_readers() {
    loop_.emplace();
    Reader& of_client = reader(Side::client);
    Reader& of_server = reader(Side::server);
    of_client.messages = websocket_server(*loop_, of_client.bytes);
    of_server.messages =
        websocket_client(*loop_, of_server.bytes, Url::parse("ws://localhost"), {});
    for (const Side side : {Side::client, Side::server})
      reader(side).messages->start([this, side](Event event) { on_read(side, std::move(event)); });
    drain();
    feed(Side::client, of_server.bytes->take_written());
    of_client.messages->send({.kind = EventKind::accept});
    feed(Side::server, of_client.bytes->take_written());
  }

  void feed(Side from, std::string_view bytes) {
    reader(from).bytes->take_written();
    reader(from).bytes->feed(bytes);
    drain();
  }

  void drain() {
    while (loop_->poll()) {
    }
  }

  void on_read(Side from, Event event) {
    if (event.kind == EventKind::open || event.kind == EventKind::accept) return;
    if (event.kind == EventKind::close && !event.bytes.empty())
      return give_up(std::string(name_of(from)) + ": " + event.bytes);
    secrets_.mask(event.bytes);
    record(from, std::move(event));
  }

  // The trace ends as if the client had left, which no rule forbids.
  void give_up(const std::string& why) {
    if (phase_ != Phase::over) sinks_.give_up(why);
    record(Side::client, Event::close());
  }

  void record(Side from, Event event) {
    if (phase_ == Phase::over) return;
    if (event.kind == EventKind::close || event.kind == EventKind::refuse) phase_ = Phase::over;
    sinks_.record(from, std::move(event));
  }

  Reader& reader(Side from) { return readers_.at(static_cast<std::size_t>(from)); }

  std::string path_;
  Secrets& secrets_;
  Sinks sinks_;
  Phase phase_ = Phase::http;
  bool is_new_ = true;
  Bytes head_;
  Bytes early_frames_;
  // Their own loop lets the readers finish a chunk before it is passed on.
  std::optional<EventLoop> loop_;
  std::array<Reader, 2> readers_;
};

}  // namespace

std::unique_ptr<Tap> make_websocket_tap(std::string path, Secrets& secrets, Tap::Sinks sinks) {
  return std::make_unique<UpgradeTap>(std::move(path), secrets, std::move(sinks));
}

}  // namespace wireproof

#include "harness/mux/reference/host.h"

#include <map>

#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/mux/reference/admission.h"
#include "harness/mux/reference/streams.h"

namespace wireproof::mux {
namespace {

constexpr int kMostUnansweredPings = 2;

class Host final : public Endpoint {
 public:
  Host(const Value& start, Outbox& outbox)
      : outbox_(outbox),
        url_(start["url"].text()),
        heartbeat_(std::max<std::size_t>(kHeartbeatMs.in(start["limits"]), 1)),
        streams_(outbox, kStreamInboxBytes.in(start["limits"])) {}

  void on_event(ConnectionId connection, const Event& event) override {
    if (event.kind == EventKind::open) return admit(connection, event.value);
    const auto socket = unanswered_pings_.find(connection);
    if (socket == unanswered_pings_.end()) return;
    socket->second = 0;
    if (event.kind == EventKind::data) receive(connection, event.bytes);
    if (event.kind == EventKind::binary) close(connection, kUnsupportedData);
    if (event.kind == EventKind::close) forget(connection);
  }

  // Each socket has one heartbeat timer, with its own number.
  void on_timer(TimerId connection) override {
    const auto socket = unanswered_pings_.find(connection);
    if (socket == unanswered_pings_.end()) return;
    if (socket->second++ == kMostUnansweredPings) return close(connection, kNoCloseFrame);
    outbox_.send(connection, {.kind = EventKind::ping});
    outbox_.set_timer(connection, heartbeat_);
  }

  void on_command(const Value& command) override {
    const std::string& op = command["op"].text();
    if (op != "stop" && op != "dispose-peer") throw Error("mux-host has no command " + preview(op));
    has_peer_ = false;
    // Every socket closes before any method is aborted, since an abort can wake another socket's.
    for (const auto& socket : unanswered_pings_)
      outbox_.send(socket.first, Event::close(kGoingAway));
    while (!unanswered_pings_.empty()) forget(unanswered_pings_.begin()->first);
  }

 private:
  void admit(ConnectionId connection, const Value& upgrade) {
    if (const std::optional<int> status = refusal_for(upgrade, url_)) {
      return outbox_.send(connection, {.kind = EventKind::refuse, .code = *status});
    }
    outbox_.send(connection, {.kind = EventKind::accept});
    if (!has_peer_) return outbox_.send(connection, Event::close(kGoingAway));
    unanswered_pings_[connection] = 0;
    outbox_.set_timer(connection, heartbeat_);
  }

  void receive(ConnectionId connection, std::string_view text) {
    const Result<Value> frame = frame_layer(Side::client).decode(text, {});
    if (frame && streams_.receive(connection, *frame, text.size())) return;
    close(connection, is_utf8(text) ? kPolicyViolation : kInvalidUtf8);
  }

  void close(ConnectionId connection, int code) {
    outbox_.send(connection, Event::close(code));
    forget(connection);
  }

  void forget(ConnectionId connection) {
    unanswered_pings_.erase(connection);
    streams_.abort_all(connection);
  }

  Outbox& outbox_;
  std::string url_;
  std::chrono::milliseconds heartbeat_;
  HostStreams streams_;
  std::map<ConnectionId, int> unanswered_pings_;  // of every open socket
  bool has_peer_ = true;
};

}  // namespace

std::unique_ptr<Endpoint> make_host(const Value& start, Outbox& outbox) {
  return std::make_unique<Host>(start, outbox);
}

}  // namespace wireproof::mux

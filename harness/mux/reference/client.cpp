#include "harness/mux/reference/client.h"

#include <map>
#include <vector>

#include "harness/core/json.h"
#include "harness/mux/frame.h"
#include "harness/mux/json_reader.h"

namespace wireproof::mux {
namespace {

// One socket, opened for the first stream. After its loss every new stream fails at once.
class Client final : public Endpoint {
 public:
  explicit Client(Outbox& outbox) : outbox_(outbox) {}

  void on_event(ConnectionId /*connection*/, const Event& event) override {
    if (socket_state_ == SocketState::gone) return;
    if (event.kind == EventKind::accept) {
      socket_state_ = SocketState::ready;
      for (Event& message : std::exchange(unsent_, {})) outbox_.send(socket_, std::move(message));
    } else if (event.kind == EventKind::data) {
      const Result<Value> frame = frame_layer(Side::server).decode(event.bytes, {});
      frame ? receive(*frame) : close(kInvalidHostFrame);
    } else if (event.kind == EventKind::binary) {
      close(kInvalidHostFrame);
    } else if (event.kind == EventKind::close || event.kind == EventKind::refuse) {
      lose_socket();
    }
  }

  void on_command(const Value& command) override {
    const std::string& op = command["op"].text();
    const std::string& name = command["stream"].text();
    if (op == "stop") return stop();
    if (op == "open") return open(name);
    const auto found = streams_.find(name);
    if (found == streams_.end()) throw Error("mux-client has no stream " + preview(name));
    Stream& stream = found->second;
    if (op == "read") return read(stream);
    if (op == "send") return send(stream, value_of(command));
    if (op == "end") return end(stream);
    if (op == "dispose") return dispose(stream);
    throw Error("mux-client has no command " + preview(op));
  }

 private:
  enum class SocketState : std::uint8_t { none, connecting, ready, gone };

  struct Stream {
    std::string name;
    std::string id;
    bool is_read = false;
    bool uplink_ended = false;
    std::vector<Value> unread{};  // as reports
  };

  void open(const std::string& name) {
    const std::string id = "s" + std::to_string(streams_.size() + 1);
    const auto [found, added] = streams_.try_emplace(name, Stream{name, id});
    if (!added) throw Error("mux-client already has the stream " + preview(name));
    live_[id] = &found->second;
    if (socket_state_ == SocketState::gone) return finish(found->second, report_of("lost"));
    if (socket_state_ == SocketState::none) {
      socket_state_ = SocketState::connecting;
      socket_ = outbox_.connect();
    }
    Value frame = make_frame("open", id);
    frame.set("endpoint", "demo/feed");
    frame.set("payload", Value::map({{"args", Value::map({{"tag", name}})}}));
    write(frame);
  }

  void read(Stream& stream) {
    stream.is_read = true;
    for (Value& report : std::exchange(stream.unread, {})) outbox_.report(std::move(report));
  }

  void send(Stream& stream, const ItemValue& value) {
    const bool ok = can_write(stream) && (!value || is_lossless_json(*value));
    if (ok) write(make_item(stream.id, value));
    outbox_.report(Value::map({{"event", "send"}, {"stream", stream.name}, {"ok", ok}}));
  }

  void end(Stream& stream) {
    if (can_write(stream)) write(make_frame("end", stream.id));
    stream.uplink_ended = true;
  }

  void dispose(Stream& stream) {
    const bool is_live = live_.contains(stream.id);
    if (is_live) write(make_frame("cancel", stream.id));
    if (!is_live && stream.is_read) return;
    stream.unread.clear();
    finish(stream, report_of("end"));
  }

  void stop() {
    live_.clear();
    if (socket_state_ != SocketState::none) close(kNormalClosure);
  }

  void receive(const Value& frame) {
    const auto found = live_.find(frame["streamId"].text());
    if (found == live_.end()) return;
    Value report = report_of(frame["type"].text());
    if (type_of(frame) == FrameType::item) {
      if (frame.has("value")) report.set("value", frame["value"]);
      return deliver(*found->second, std::move(report));
    }
    if (type_of(frame) == FrameType::error) {
      report.set("code", frame["error"]["code"]);
      report.set("value", frame["error"]["details"]);
    }
    finish(*found->second, std::move(report));
  }

  void close(int code) {
    outbox_.send(socket_, Event::close(code));
    lose_socket();
  }

  void lose_socket() {
    socket_state_ = SocketState::gone;
    unsent_.clear();
    while (!live_.empty()) finish(*live_.begin()->second, report_of("lost"));
  }

  bool can_write(const Stream& stream) const {
    return live_.contains(stream.id) && !stream.uplink_ended;
  }

  void write(const Value& frame) {
    if (socket_state_ == SocketState::ready) return outbox_.send(socket_, text_message(frame));
    unsent_.push_back(text_message(frame));
  }

  static Value report_of(std::string_view event) { return Value::map({{"event", event}}); }

  void finish(Stream& stream, Value report) {
    live_.erase(stream.id);
    deliver(stream, std::move(report));
  }

  void deliver(Stream& stream, Value report) {
    report.set("stream", stream.name);
    stream.unread.push_back(std::move(report));
    if (stream.is_read) read(stream);
  }

  Outbox& outbox_;
  SocketState socket_state_ = SocketState::none;
  ConnectionId socket_ = 0;
  std::vector<Event> unsent_;
  std::map<std::string, Stream> streams_;  // by name
  std::map<std::string, Stream*> live_;    // by id
};

}  // namespace

std::unique_ptr<Endpoint> make_client(const Value& /*start*/, Outbox& outbox) {
  return std::make_unique<Client>(outbox);
}

}  // namespace wireproof::mux

#include "harness/mux/replay/replay.h"

#include <fmt/core.h>

#include <map>

#include "harness/mux/frame.h"

namespace wireproof::mux {
namespace {

class HostReplayer final : public Replayer {
 public:
  std::string_view rule() const override { return "mux.host.sequence"; }

  void rewrite(const Observation& seen, ReplayLines& lines) override {
    if (seen.kind == EventKind::close) {
      // Nothing in a script makes a host close for a reason of its own.
      const bool is_answer = seen.code == kUnsupportedData || seen.code == kInvalidUtf8 ||
                             seen.code == kPolicyViolation;
      if (seen.from == Side::client || is_answer) lines.keep();
      return;
    }
    Stream& stream = streams_[{seen.connection, seen.value["streamId"].text()}];
    const FrameType type = type_of(seen.value);
    if (seen.from == Side::client) {
      if (type == FrameType::open)
        stream = {.is_events = seen.value["endpoint"].text() == "$events"};
      stream.is_cancelled |= type == FrameType::cancel;
      return lines.keep();
    }
    if (stream.is_cancelled) return;
    Value frame = seen.value;
    if (type == FrameType::item && stream.is_events) frame.set("value", ReplayLines::term("_"));
    if (type == FrameType::error) {
      Value error = frame["error"];
      error.set("message", ReplayLines::term("_"));
      frame.set("error", std::move(error));
    }
    lines.message(seen.from, frame);
  }

  void provoke(const Observation& /*fault*/, ReplayLines& lines) override {
    lines.message(Side::client, ReplayLines::term(R"($call("roundtrip", "wireproof/absent", {}))"));
    lines.message(Side::server, ReplayLines::term(R"($anything("roundtrip"))"));
  }

 private:
  struct Stream {
    bool is_events = false;     // its items hold the host's own ids
    bool is_cancelled = false;  // what still comes only crossed the cancel
  };

  std::map<std::pair<ConnectionId, std::string>, Stream> streams_;
};

// An adapter opens every stream on one endpoint, so the recorded endpoint and payload are dropped.
class ClientReplayer final : public Replayer {
 public:
  std::string_view rule() const override { return "mux.client.open"; }

  void rewrite(const Observation& seen, ReplayLines& lines) override {
    if (seen.kind == EventKind::close) {
      if (seen.from == Side::server && opened_ != 0) lines.keep();
      return;
    }
    const FrameType type = type_of(seen.value);
    if (type == FrameType::open) return open(seen.value["streamId"].text(), lines);
    const auto found = streams_.find(seen.value["streamId"].text());
    if (found == streams_.end()) {
      if (seen.from == Side::server && opened_ != 0) lines.keep();
      return;
    }
    Stream& stream = found->second;
    if (seen.from == Side::client) {
      // A frame that crossed the stream's end cannot be had again.
      if (stream.is_over) return;
      lines.command(command_for(seen.value, stream.name));
    }
    stream.is_over |=
        seen.from == Side::server ? type != FrameType::item : type == FrameType::cancel;
    Value frame = seen.value;
    frame.set("streamId", ReplayLines::term('$' + stream.name));
    lines.message(seen.from, frame);
  }

  void provoke(const Observation& fault, ReplayLines& lines) override {
    const auto found = streams_.find(fault.value["streamId"].text());
    if (found != streams_.end() && type_of(fault.value) != FrameType::open)
      lines.command(command_for(fault.value, found->second.name));
    open({}, lines);
  }

 private:
  struct Stream {
    std::string name;
    bool is_over = false;
  };

  void open(const std::string& id, ReplayLines& lines) {
    const std::string name = fmt::format("stream{}", ++opened_);
    streams_[id] = {name};
    lines.command(Value::map({{"op", "open"}, {"stream", name}}));
    lines.message(Side::client, ReplayLines::term(fmt::format("$opened(?{0}, \"{0}\")", name)));
    lines.command(Value::map({{"op", "read"}, {"stream", name}}));
  }

  static Value command_for(const Value& frame, const std::string& name) {
    const FrameType type = type_of(frame);
    const char* op = type == FrameType::end ? "end" : "dispose";
    Value command = Value::map({{"op", type == FrameType::item ? "send" : op}, {"stream", name}});
    if (frame.has("value")) command.set("value", frame["value"]);
    return command;
  }

  std::map<std::string, Stream> streams_;
  std::size_t opened_ = 0;
};

}  // namespace

std::unique_ptr<Replayer> make_host_replayer() { return std::make_unique<HostReplayer>(); }
std::unique_ptr<Replayer> make_client_replayer() { return std::make_unique<ClientReplayer>(); }

}  // namespace wireproof::mux

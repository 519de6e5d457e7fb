#include <array>

#include "harness/trace/tap.h"

namespace wireproof {
namespace {

class StreamTap final : public Tap {
 public:
  StreamTap(const TraceHeader& header, Sinks sinks)
      : protocol_(*header.protocol), sinks_(std::move(sinks)) {
    for (const Side side : {Side::client, Side::server})
      direction(side).framer = protocol_.messages_from(side).framer(header.limits);
    sinks_.record(Side::client, {.kind = EventKind::open});
    sinks_.record(Side::server, {.kind = EventKind::accept});
  }

  Bytes pass(Side from, Bytes chunk) override {
    Direction& state = direction(from);
    state.unrecorded += chunk;
    std::size_t recorded = 0;
    const std::optional<Fault> fault =
        state.framer->push(chunk, [&](std::string_view payload) -> std::optional<Fault> {
          Bytes frame = protocol_.messages_from(from).frame(payload);
          recorded += frame.size();
          sinks_.record(from, Event::data(std::move(frame)));
          return std::nullopt;
        });
    state.unrecorded.erase(0, recorded);
    if (fault) flush(from);
    return chunk;
  }

  void close(Side from) override {
    flush(from);
    sinks_.record(from, Event::close());
  }

 private:
  struct Direction {
    std::unique_ptr<Framer> framer;
    Bytes unrecorded;
  };

  Direction& direction(Side from) { return directions_.at(static_cast<std::size_t>(from)); }

  void flush(Side from) {
    Bytes& bytes = direction(from).unrecorded;
    if (!bytes.empty()) sinks_.record(from, Event::data(std::exchange(bytes, {})));
  }

  const Protocol& protocol_;
  Sinks sinks_;
  std::array<Direction, 2> directions_;
};

}  // namespace

std::unique_ptr<Tap> make_stream_tap(const TraceHeader& header, Tap::Sinks sinks) {
  return std::make_unique<StreamTap>(header, std::move(sinks));
}

}  // namespace wireproof

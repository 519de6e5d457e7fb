#include "harness/core/wire_reader.h"

namespace wireproof {

WireReader::WireReader(const Protocol& protocol, Limits limits, Observer observer)
    : protocol_(protocol), limits_(std::move(limits)), observer_(std::move(observer)) {}

void WireReader::read(ConnectionId connection, Side from, const Event& event) {
  if (event.kind == EventKind::data) {
    read_data(connection, from, event.bytes);
  } else if (event.kind == EventKind::fragment) {
    direction(connection, from).fragments += event.bytes;
  } else {
    if (event.kind == EventKind::close) end_direction(connection, from);
    observer_({connection, from, event.kind, event.value, event.bytes, event.code});
  }
}

WireReader::Direction& WireReader::direction(ConnectionId connection, Side from) {
  const auto [found, added] =
      directions_.at(static_cast<std::size_t>(from)).try_emplace(connection);
  if (added) found->second.framer = protocol_.messages_from(from).framer(limits_);
  return found->second;
}

void WireReader::read_data(ConnectionId connection, Side from, std::string_view bytes) {
  Direction& state = direction(connection, from);
  if (state.failed) return;
  const auto decode = [&](std::string_view payload) -> std::optional<Fault> {
    Result<Value> value = protocol_.messages_from(from).decode(payload, limits_);
    if (!value) {
      state.failed = state.framer != nullptr;
      report_invalid(connection, from, payload, value.error());
      return value.error();
    }
    observer_({connection, from, EventKind::message, std::move(*value), payload});
    return std::nullopt;
  };
  if (!state.framer) {
    const Bytes earlier = std::exchange(state.fragments, {});
    decode(earlier.empty() ? bytes : std::string_view(earlier + Bytes(bytes)));
  } else if (auto fault = state.framer->push(bytes, decode); fault && !state.failed) {
    state.failed = true;
    report_invalid(connection, from, bytes, std::move(*fault));
  }
}

void WireReader::end_direction(ConnectionId connection, Side from) {
  auto node = directions_.at(static_cast<std::size_t>(from)).extract(connection);
  if (node.empty() || node.mapped().failed || !node.mapped().framer) return;
  if (auto fault = node.mapped().framer->end())
    report_invalid(connection, from, {}, std::move(*fault));
}

void WireReader::report_invalid(ConnectionId connection, Side from, std::string_view bytes,
                                Fault fault) {
  observer_({.connection = connection,
             .from = from,
             .kind = EventKind::invalid,
             .bytes = bytes,
             .fault = std::move(fault)});
}

}  // namespace wireproof

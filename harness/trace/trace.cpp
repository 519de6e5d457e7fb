#include "harness/trace/trace.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

std::optional<std::string> write_as_message(const Protocol& protocol, const Limits& limits,
                                            Side from, const Bytes& wire) {
  const Layer& layer = protocol.messages_from(from);
  const Result<Value::Array> messages = decode_all(layer, wire, limits);
  if (!messages || messages->size() != 1) return std::nullopt;
  try {
    std::string text = to_json(messages->front());
    if (layer.encode_unchecked(read_notation(parse_json(text))) == wire) return text;
  } catch (const Error&) {
    // A wire may carry what a script's JSON cannot, such as a lone surrogate.
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::string write_trace_header(const TraceHeader& header) {
  const Role& role = role_on(*header.protocol, Side::server);
  std::string text =
      fmt::format("# A trace. Judge it with `wireproof check`.\nrole {}\n", role.name);
  for (const auto& [name, amount] : header.limits.entries())
    text += fmt::format("limit {} {}\n", name, amount.integer());
  return text + fmt::format("case trace\nrules {}\n", role.make_replayer()->rule());
}

std::string trace_connection_name(ConnectionId connection) {
  return fmt::format("c{}", connection + 1);
}

std::string write_trace_event(const Protocol& protocol, const Limits& limits, Side from,
                              const Event& event) {
  if (event.kind == EventKind::close && protocol.transport == Transport::byte_stream)
    return "close";
  if (event.kind == EventKind::data) {
    if (auto text = write_as_message(protocol, limits, from, event.bytes)) return std::move(*text);
  }
  std::string text = write_event(event);
  const bool has_bytes = event.kind >= EventKind::data && event.kind <= EventKind::pong;
  if (!has_bytes || text.ends_with('}')) return text;
  // In quotes, hex that a kill has cut short cannot pass for whole.
  return fmt::format("{} \"{}\"", name_of(event.kind), to_hex(event.bytes));
}

std::string write_trace_line(const Protocol& protocol, const Limits& limits,
                             const TraceEvent& event) {
  return fmt::format("{}{} {}", trace_connection_name(event.connection),
                     event.from == Side::client ? '>' : '<',
                     write_trace_event(protocol, limits, event.from, event.event));
}

Event read_trace_event(const Protocol& protocol, EventLine line) {
  std::optional<Value> argument;
  if (line.argument && line.argument->kind == Pattern::Kind::json) {
    argument = read_notation(line.argument->value);
  } else if (line.argument && line.argument->is_literal()) {
    argument = std::move(line.argument->value);
  } else if (line.argument) {
    throw Error("a trace has no variables or patterns; play a script with `run --vectors`");
  }
  line.argument.reset();
  Event event = make_event(protocol, line.kind, std::move(argument));
  if (event.kind != EventKind::message) return event;
  return Event::data(protocol.messages_from(line.from).encode_unchecked(event.value));
}

}  // namespace wireproof

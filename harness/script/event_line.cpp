#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/text.h"
#include "harness/script/script.h"

namespace wireproof {
namespace {

bool carries_bytes(EventKind kind) { return kind >= EventKind::data && kind <= EventKind::pong; }

EventKind take_keyword(std::string_view& text) {
  const std::string_view word = text.substr(0, name_length(text));
  if (word.empty() || word == "null" || word == "true" || word == "false")
    return EventKind::message;
  for (auto kind = EventKind::open; kind < EventKind::message;
       kind = static_cast<EventKind>(static_cast<int>(kind) + 1)) {
    if (name_of(kind) != word) continue;
    text = trim(text.substr(word.size()));
    return kind;
  }
  throw Error(
      fmt::format("\"{}\" is not a value, or one of raw, close, open, accept, refuse, binary, "
                  "fragment, ping, pong and mute",
                  abbreviate(word, 40)));
}

std::optional<Pattern> parse_argument(EventKind kind, std::string_view text) {
  if (text.empty()) {
    if (kind >= EventKind::message) throw Error("a value must follow the arrow");
    return std::nullopt;
  }
  if (kind == EventKind::accept || kind == EventKind::mute) {
    throw Error(fmt::format("nothing may follow \"{}\"", name_of(kind)));
  }
  if (carries_bytes(kind) && !std::string_view("[{\"$").contains(text[0])) {
    return Pattern::literal(Value::of_bytes(from_hex(text)));
  }
  return parse_pattern(text);
}

std::string write_bytes(const Bytes& bytes, std::size_t most_bytes) {
  const bool is_text =
      !bytes.empty() && printable(bytes.substr(0, most_bytes)) == bytes.substr(0, most_bytes);
  if (is_text) return abbreviate(to_json(Value::map({{"text", bytes}})), most_bytes);
  if (bytes.size() <= most_bytes / 2) return to_hex(bytes);
  return fmt::format("{}… ({} bytes in all)", to_hex(bytes.substr(0, most_bytes / 2)),
                     bytes.size());
}

}  // namespace

std::optional<EventLine> parse_event_line(std::string_view line) {
  EventLine event;
  const std::string_view name = line.substr(0, name_length(line));
  line = trim(line.substr(name.size()));
  if (line.starts_with('>') || line.starts_with('<')) {
    event.connection = name;
    event.from = line[0] == '>' ? Side::client : Side::server;
    line = trim(line.substr(1));
    event.kind = take_keyword(line);
  } else if (name.empty() && (line.starts_with('!') || line.starts_with('='))) {
    event.kind = line[0] == '!' ? EventKind::command : EventKind::report;
    line = trim(line.substr(1));
  } else {
    return std::nullopt;
  }
  if (event.kind <= EventKind::refuse &&
      (event.kind == EventKind::open) != (event.from == Side::client)) {
    throw Error("only the client can open, and only the server can accept or refuse");
  }
  event.argument = parse_argument(event.kind, line);
  return event;
}

Event make_event(const Protocol& protocol, EventKind kind, std::optional<Value> argument) {
  constexpr int kNormalClosure = 1000;
  constexpr int kForbidden = 403;
  constexpr int kHighestCode = 65535;
  Event event{.kind = kind};
  const bool is_websocket = protocol.transport == Transport::websocket;
  if (!is_websocket && carries_bytes(kind) && kind != EventKind::data) {
    throw Error(fmt::format("\"{}\" needs a WebSocket, which {} does not use", name_of(kind),
                            protocol.name));
  }
  if (kind == EventKind::close) event.code = is_websocket ? kNormalClosure : kNoCloseFrame;
  if (kind == EventKind::refuse) event.code = kForbidden;
  if (!argument) return event;
  if (carries_bytes(kind)) {
    event.bytes = argument->is_bytes() ? argument->bytes() : read_bytes(*argument);
  } else if (kind == EventKind::close || kind == EventKind::refuse) {
    if (!argument->is_integer() || argument->integer() < 0 || argument->integer() > kHighestCode) {
      throw Error(fmt::format("{} is not a code", preview(*argument, 40)));
    }
    event.code = static_cast<int>(argument->integer());
  } else {
    event.value = std::move(*argument);
  }
  return event;
}

std::string write_event(const Event& event, std::size_t most_bytes) {
  const auto value = [&] {
    return most_bytes == SIZE_MAX ? to_json(event.value) : preview(event.value, most_bytes);
  };
  if (event.kind >= EventKind::message) return value();
  std::string argument;
  if (carries_bytes(event.kind)) {
    argument = write_bytes(event.bytes, most_bytes);
  } else if (event.code != 0) {
    argument = std::to_string(event.code);
  } else if (!event.value.is_null()) {
    argument = value();
  }
  return std::string(name_of(event.kind)) + (argument.empty() ? "" : " ") + argument;
}

}  // namespace wireproof

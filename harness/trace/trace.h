#pragma once

#include <optional>
#include <string>

#include "harness/script/script.h"

// A trace is a script with one case, whose lines are all literal events. See docs/traces.md.
namespace wireproof {

struct TraceHeader {
  const Protocol* protocol = nullptr;
  Limits limits = Value::map();
};

// An event of the wire, so never a `message`. A connection's first is its `open`, and nothing
// follows its `close` or `refuse`.
struct TraceEvent {
  ConnectionId connection = 0;
  Side from = Side::client;
  Event event{};
  std::size_t line = 0;
  std::string_view text{};  // of the line; lasts for the call

  bool is_last() const { return event.kind == EventKind::close || event.kind == EventKind::refuse; }
};

std::string write_trace_header(const TraceHeader& header);

// "c1" for the first.
std::string trace_connection_name(ConnectionId connection);
// What follows the arrow. Bytes are shown as a message only if that gives the very same bytes back.
std::string write_trace_event(const Protocol& protocol, const Limits& limits, Side from,
                              const Event& event);
// Without the newline.
std::string write_trace_line(const Protocol& protocol, const Limits& limits,
                             const TraceEvent& event);

// Throws Error if the line has a variable or a pattern.
Event read_trace_event(const Protocol& protocol, EventLine line);

}  // namespace wireproof

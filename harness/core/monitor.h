#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/error.h"
#include "harness/core/event.h"

namespace wireproof {

// An event as a bystander sees it. It is never `data` or `fragment`: those arrive as `message` or
// `invalid`. A command counts as from Wireproof's side, and a report as from the candidate's.
struct Observation {
  ConnectionId connection = 0;
  Side from = Side::client;
  EventKind kind = EventKind::message;
  Value value{};
  std::string_view bytes{};  // of a message, its payload; lasts for the call
  int code = 0;
  Fault fault{};  // of `invalid`
};

struct Violation {
  std::string rule;
  Side side = Side::server;
  ConnectionId connection = 0;
  std::string message;
};

struct MonitorConfig {
  // The fields of the role's `start` request and reply: "limits", and the role's own.
  Value start{};
  // The side that the candidate plays. Empty for a trace, which has no commands or reports.
  std::optional<Side> candidate{};
  // Whether the server is known to run Wireproof's fixture, and nobody else talks to it.
  bool fixture = false;
  // If set, takes a number for each state and transition reached, to guide a fuzzer.
  std::function<void(std::uint32_t)> note_feature{};
};

// A protocol's oracle: a passive state machine that reads both directions.
//
// It sees what Wireproof sends before the candidate can, and what the candidate sends some time
// after. It must never blame a side for any order that such delays allow.
class Monitor {
 public:
  virtual ~Monitor() = default;

  // Adds the violations of either side. Wireproof's own are deliberate, so monitoring goes on.
  virtual void observe(const Observation& observation, std::vector<Violation>& found) = 0;
  // Something that `side` must still send with no further input, as the violation that it would be
  // if it never came.
  virtual std::optional<Violation> owed(Side side) const = 0;
};

}  // namespace wireproof

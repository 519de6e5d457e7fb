#pragma once

#include <map>
#include <set>
#include <span>

#include "harness/core/replay.h"
#include "harness/trace/trace.h"

namespace wireproof {

// Builds the script in which Wireproof says what one side of a trace said, and a candidate is to
// answer as the other did. A server gets one case, and a client one for each connection.
class ReplayScript final : private ReplayLines {
 public:
  // Throws Error if the role is of another protocol.
  ReplayScript(const Role& role, TraceHeader header);

  // Each event comes first, and then the observations that it gives.
  void begin(const TraceEvent& event);
  void observe(const Observation& seen, std::span<const Violation> violations);

  // Throws Error if there is nothing to replay.
  std::string text(std::string_view id) const;

 private:
  struct Part {
    std::unique_ptr<Replayer> replayer{};
    std::string rule{};
    std::string lines{};
    bool has_events = false;
    bool is_finished = false;
  };

  void keep() override;
  void message(Side from, const Value& message) override;
  void command(const Value& command) override;
  void report(const Value& report) override;
  void settle() override;

  void add_event(Side from, std::string_view text);
  void add_line(std::string_view line);
  void finish(const Violation& violation);

  const Role& role_;
  TraceHeader header_;
  std::map<ConnectionId, Part> parts_;
  Part* part_ = nullptr;
  const Observation* seen_ = nullptr;
  std::size_t line_ = 0;
  std::size_t size_ = 0;
  // What Wireproof's side has sent on each connection, and no message accounts for yet.
  std::map<ConnectionId, Bytes> unframed_;
  std::set<ConnectionId> spoilt_;  // by a fault of that side
};

// "replay/NAME", with whatever an id cannot hold replaced.
std::string replay_case_id(std::string name);

}  // namespace wireproof

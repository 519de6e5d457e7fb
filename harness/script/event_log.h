#pragma once

#include <map>
#include <set>
#include <span>

#include "harness/core/result.h"
#include "harness/script/script.h"

namespace wireproof {

// The adapter's commands and reports are logged as if on this connection.
constexpr ConnectionId kAdapterConnection = UINT64_MAX;

// An event that a script waits for.
struct Expectation {
  ConnectionId connection = 0;
  EventKind kind = EventKind::message;
  Pattern pattern{};  // of the event's value, code or bytes
};

// Everything that happened in one play, and which of the candidate's events no line has taken yet.
class EventLog {
 public:
  enum class State : std::uint8_t { pending, met, contradicted };
  struct Lookup {
    State state = State::pending;
    std::size_t index = 0;  // of the event that decided it
    Value::Map captures{};
  };

  EventLog(const Protocol& protocol, Side candidate) : protocol_(protocol), candidate_(candidate) {}

  // Returns its index. Throws CandidateFailure once the candidate has sent more than any case
  // needs.
  std::size_t add(Observation observation);

  Lookup look_up(const Expectation& expectation);
  // The first untaken event that matches, in any lane.
  std::optional<std::size_t> find_untaken(const Expectation& expectation);
  void take(std::size_t index);
  void skip_from_now(Expectation expectation) { skipped_.push_back(std::move(expectation)); }

  std::string describe(std::size_t index) const;
  std::string describe(const Expectation& expectation) const;
  // `names` holds the connections' names in the order of their ids.
  std::vector<TranscriptLine> transcript(std::span<const std::string> names) const;

 private:
  using Untaken = std::set<std::size_t>;
  struct Entry {
    ConnectionId connection;
    Side from;
    Event event;
    std::string lane;
  };
  struct Inbox {
    Untaken all;
    std::map<std::string, Untaken> lanes;
    std::optional<std::size_t> end;  // the close or refusal
  };

  std::optional<std::string> lane_of(EventKind kind, const Value& value) const;
  bool satisfies(const Expectation& expectation, std::size_t index, Value::Map& captures) const;

  const Protocol& protocol_;
  Side candidate_;
  std::vector<Entry> entries_;
  std::map<ConnectionId, Inbox> inboxes_;
  std::vector<Expectation> skipped_;
  std::size_t received_size_ = 0;
};

}  // namespace wireproof

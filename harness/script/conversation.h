#pragma once

#include "harness/core/wire_reader.h"
#include "harness/script/event_log.h"
#include "harness/script/player.h"

namespace wireproof {

// Wireproof's side of one play: it sends, waits, and shows everything to the monitor. Its methods
// throw a Defect when the candidate is at fault.
class Conversation {
 public:
  struct Met {
    std::size_t which;
    Value::Map captures;
  };

  Conversation(const Role& role, Stage& stage, const PlayOptions& options);

  // The id of a named connection, whether or not it is open yet.
  ConnectionId id_of(const std::string& name);
  // Does whatever opening and accepting a line of this kind takes for granted.
  void prepare(ConnectionId connection, EventKind kind);

  void send(ConnectionId connection, Event event);
  // Waits until one is met. It gives up when one is contradicted, or only when all are.
  Met await(std::span<const Expectation> expectations, bool all_are_needed);
  void never(const Expectation& expectation);
  void skip(Expectation expectation) { log_.skip_from_now(std::move(expectation)); }
  void settle();

  void blame(std::string rule) { rule_ = std::move(rule); }
  const std::string& blamed() const { return rule_; }
  Defect defect(Outcome outcome, std::string message) const;
  const std::optional<Defect>& first_warning() const { return first_warning_; }
  bool had_sends_to_join() const { return had_sends_to_join_; }
  std::vector<TranscriptLine> transcript() const { return log_.transcript(names_); }

 private:
  enum class Progress : std::uint8_t { named, opened, established };

  void observe(Observation&& observation);
  bool receive(bool wait);
  void receive_what_is_ready();
  void release_held();
  [[noreturn]] void fail_waiting(std::span<const Expectation> expectations,
                                 std::optional<std::size_t> instead);

  const Protocol& protocol_;
  Side candidate_;
  Stage& stage_;
  Delivery delivery_;
  std::unique_ptr<Monitor> monitor_;
  WireReader reader_;
  EventLog log_;
  std::vector<std::string> names_;
  std::map<std::string, ConnectionId> ids_;
  std::vector<Progress> progress_;
  std::optional<ConnectionId> held_;  // or would be, if the delivery were joined
  bool had_sends_to_join_ = false;
  std::string rule_;
  std::optional<Defect> first_warning_;
};

}  // namespace wireproof

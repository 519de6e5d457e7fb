#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "fuzzers/campaign/journal.h"
#include "harness/runner/known_failures.h"

namespace wireproof::fuzz {

// Turns failures into findings: one for each cause, shrunk and confirmed. Failures wait their turn,
// so that a fault which shows all the time cannot starve the search for others.
class Triage {
 public:
  Triage(const CampaignOptions& options, Subject& subject, Journal& journal,
         const KnownFailures& known, const std::atomic<bool>& stopped);

  // Times some inputs on a subject that has just started, as it will have after each hang.
  void allow_for_a_cold_start(std::span<const Bytes> inputs);
  // Learns the causes of the listed cases, and tries earlier findings again.
  void begin(const Suite& suite);
  // Any thread may call these two.
  void add(Bytes input, Failure failure);
  Clock::duration search_timeout() const { return search_timeout_; }
  // Works off failures while that has had less than its share of the time.
  void work();
  // Works off the causes that have never had a turn. The search must be over.
  void finish();

 private:
  struct Bucket {
    std::size_t failures = 0;
    std::size_t turns = 0;
    std::optional<Finding> waiting{};
  };

  std::optional<Finding> next_in_line(bool only_first_turns);
  bool take_turn(bool only_first_turns, Clock::duration time_to_shrink);
  void examine(const Finding& first, Clock::duration time_to_shrink);
  bool is_a_real_hang(const Bytes& input);
  bool is_known(const Finding& finding);

  const CampaignOptions& options_;
  Subject& subject_;
  Journal& journal_;
  const KnownFailures& known_;
  const std::atomic<bool>& stopped_;
  std::map<std::string, std::string> listed_causes_;  // with the case that has each
  std::mutex buckets_mutex_;
  std::map<std::string, Bucket> buckets_;
  std::map<std::string, std::size_t> turns_by_symptom_;
  std::atomic<Clock::duration> search_timeout_;
  bool has_hung_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::duration spent_{};
};

}  // namespace wireproof::fuzz

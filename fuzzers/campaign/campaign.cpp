#include "fuzzers/campaign/campaign.h"

#include <algorithm>
#include <unordered_set>

#include "fuzzers/campaign/triage.h"
#include "harness/candidate/cleanup.h"

namespace wireproof::fuzz {
namespace {

constexpr std::size_t kLargestKept = 16U << 10U;
constexpr std::size_t kMostBatchBytes = 1U << 20U;
constexpr std::size_t kMostUnexplainedInputs = 4096;
constexpr std::chrono::seconds kSlowBatch(1);
// A candidate chooses its own block numbers.
constexpr std::size_t kMostFeatures = 1U << 20U;

class Campaign {
 public:
  Campaign(const CampaignOptions& options, Subject& subject, const KnownFailures& known)
      : options_(options),
        format_(*options.target->format),
        subject_(subject),
        journal_(options, subject.name()),
        triage_(options, subject, journal_, known, stopped_),
        choices_(Choices::from_seed(options.seed + journal_.earlier_executions())) {}

  bool run() {
    const StopSignal signal([this] { stopped_ = true; });
    const Suite suite = Suite::built_in();
    has_coverage_ = subject_.take_coverage().has_value();
    std::vector<Bytes> first_inputs = format_.seeds(suite);
    triage_.allow_for_a_cold_start(
        std::span(first_inputs).first(std::min(first_inputs.size(), batch_size_)));
    triage_.begin(suite);
    std::ranges::move(journal_.saved_inputs(), std::back_inserter(first_inputs));
    start_ = Clock::now();
    while (!stopped_ && executions_ < options_.most_runs && Clock::now() - start_ < options_.time) {
      // Old inputs and new take turns, so that a short campaign on a large corpus still searches.
      const bool replays =
          !first_inputs.empty() && (corpus_.empty() || 2 * replay_time_ <= Clock::now() - start_);
      const Clock::time_point batch_start = Clock::now();
      try_batch(next_batch(replays ? &first_inputs : nullptr));
      const Clock::duration took = Clock::now() - batch_start;
      if (replays) replay_time_ += took;
      // A batch full of hangs would outlast the campaign.
      batch_size_ = took > kSlowBatch ? (batch_size_ + 3) / 4
                                      : std::min(2 * batch_size_, subject_.batch_size());
      if (has_coverage_ && first_inputs.empty()) follow_candidate_coverage();
      triage_.work();
      journal_.note_progress(executions_, features_.size() + blocks_.size());
    }
    triage_.finish();
    if (executions_ == 0 && !stopped_) throw Error("the candidate could take none of the inputs");
    return journal_.finish();
  }

 private:
  const Bytes& pick_input() {
    static const Bytes kNothing;
    if (corpus_.empty()) return kNothing;
    // Small inputs run faster.
    const Bytes& one = choices_.pick(corpus_);
    const Bytes& other = choices_.pick(corpus_);
    return one.size() <= other.size() ? one : other;
  }

  std::vector<Bytes> next_batch(std::vector<Bytes>* replayed) {
    std::vector<Bytes> batch;
    const std::size_t size = std::min<std::uint64_t>(batch_size_, options_.most_runs - executions_);
    for (std::size_t bytes = 0; batch.size() < size && bytes < kMostBatchBytes;
         bytes += batch.back().size()) {
      if (replayed != nullptr && !replayed->empty()) {
        batch.push_back(std::move(replayed->back()));
        replayed->pop_back();
      } else {
        const Bytes& input = pick_input();
        batch.push_back(format_.mutate(choices_, input, pick_input()));
      }
    }
    return batch;
  }

  void try_batch(std::vector<Bytes> batch) {
    std::vector<Execution> executions = subject_.execute(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      Execution& execution = executions[i];
      if (!execution.is_judged) continue;
      ++executions_;
      // The children of a failing input mostly fail the same way.
      if (execution.failure && execution.failure->defect.outcome != Outcome::warn) {
        triage_.add(std::move(batch[i]), std::move(*execution.failure));
        continue;
      }
      if (execution.failure) triage_.add(batch[i], std::move(*execution.failure));
      if (batch[i].size() > kLargestKept) continue;
      if (add_new(features_, execution.features)) {
        keep(batch[i]);
      } else if (has_coverage_ && unexplained_.size() < kMostUnexplainedInputs) {
        unexplained_.push_back(std::move(batch[i]));
      }
    }
  }

  static bool add_new(std::unordered_set<std::uint32_t>& seen,
                      const std::vector<std::uint32_t>& found) {
    const std::size_t before = seen.size();
    if (before < kMostFeatures) seen.insert(found.begin(), found.end());
    return seen.size() > before;
  }

  void keep(const Bytes& input) {
    journal_.save_input(input);
    corpus_.push_back(input);
  }

  // Asking costs far more than an execution, so it covers many inputs, and gets a tenth of the
  // time.
  void follow_candidate_coverage() {
    const Clock::time_point start = Clock::now();
    if (10 * coverage_time_ > start - start_) return;
    const auto blocks = subject_.take_coverage();
    has_coverage_ = blocks.has_value();
    if (!blocks) return;
    if (!blocks_.empty() && has_new_block(*blocks))
      find_inputs_with_new_blocks(unexplained_, start + std::chrono::seconds(1));
    add_new(blocks_, *blocks);
    unexplained_.clear();
    coverage_time_ += Clock::now() - start;
  }

  bool has_new_block(const std::vector<std::uint32_t>& blocks) const {
    return !std::ranges::all_of(blocks,
                                [&](std::uint32_t block) { return blocks_.contains(block); });
  }

  void find_inputs_with_new_blocks(std::span<const Bytes> inputs, Clock::time_point deadline) {
    const std::size_t half = inputs.size() / 2;
    for (const std::span<const Bytes> part : {inputs.first(half), inputs.subspan(half)}) {
      if (part.empty() || stopped_ || Clock::now() > deadline) continue;
      subject_.execute(part);
      const std::vector<std::uint32_t> blocks =
          subject_.take_coverage().value_or(std::vector<std::uint32_t>());
      if (part.size() > 1 && has_new_block(blocks)) find_inputs_with_new_blocks(part, deadline);
      if (part.size() == 1 && add_new(blocks_, blocks)) keep(part[0]);
    }
  }

  const CampaignOptions& options_;
  const InputFormat& format_;
  Subject& subject_;
  std::atomic<bool> stopped_ = false;
  Journal journal_;
  Triage triage_;
  Choices choices_;
  Clock::time_point start_;
  std::size_t batch_size_ = std::min<std::size_t>(subject_.batch_size(), 4);
  std::uint64_t executions_ = 0;
  std::vector<Bytes> corpus_;
  std::unordered_set<std::uint32_t> features_;  // the reference's or the monitor's
  std::unordered_set<std::uint32_t> blocks_;    // the candidate's
  std::vector<Bytes> unexplained_;              // inputs since the candidate was last asked
  bool has_coverage_ = false;
  Clock::duration coverage_time_{};
  Clock::duration replay_time_{};
};

}  // namespace

bool run_campaign(const CampaignOptions& options, Subject& subject, const KnownFailures& known) {
  return Campaign(options, subject, known).run();
}

}  // namespace wireproof::fuzz

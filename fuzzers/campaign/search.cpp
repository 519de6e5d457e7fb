#include "fuzzers/campaign/search.h"

#include <algorithm>

namespace wireproof::fuzz {
namespace {

constexpr std::size_t kLargestKept = 16U << 10U;
constexpr std::size_t kMostBatchBytes = 1U << 20U;
constexpr std::size_t kMostUnexplainedInputs = 4096;
constexpr std::chrono::seconds kSlowBatch(1);
constexpr std::size_t kLargestSmallInput = 256;
constexpr std::size_t kRoomInSmallInputs = 4;

}  // namespace

Search::Search(const SearchOptions& options, const InputFormat& format, Subject& subject,
               Corpus& corpus, Triage& triage)
    : format_(format),
      subject_(subject),
      corpus_(corpus),
      triage_(triage),
      keeps_inputs_small_(options.keeps_inputs_small),
      choices_(Choices::from_seed(options.seed)),
      runs_left_(options.most_runs) {
  if (keeps_inputs_small_) choices_.set_room(kRoomInSmallInputs);
}

std::size_t Search::try_batch(std::vector<Bytes>* replayed) {
  const Clock::time_point start = Clock::now();
  subject_.set_timeout(triage_.search_timeout());
  std::vector<Bytes> batch = next_batch(replayed);
  std::vector<Execution> executions = subject_.execute(batch);
  const auto judged =
      static_cast<std::size_t>(std::ranges::count(executions, true, &Execution::is_judged));
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (executions[i].is_judged) learn_from(std::move(batch[i]), std::move(executions[i]));
  }
  runs_left_ -= judged;
  // A batch full of hangs would outlast the campaign.
  batch_size_ = Clock::now() - start > kSlowBatch
                    ? (batch_size_ + 3) / 4
                    : std::min(2 * batch_size_, subject_.batch_size());
  return judged;
}

std::vector<Bytes> Search::next_batch(std::vector<Bytes>* replayed) {
  std::vector<Bytes> batch;
  const std::size_t size = std::min<std::uint64_t>(batch_size_, runs_left_);
  for (std::size_t bytes = 0; batch.size() < size && bytes < kMostBatchBytes;
       bytes += batch.back().size()) {
    if (replayed != nullptr && !replayed->empty()) {
      batch.push_back(std::move(replayed->back()));
      replayed->pop_back();
    } else {
      batch.push_back(next_input());
    }
  }
  return batch;
}

Bytes Search::next_input() {
  const int contestants = keeps_inputs_small_ ? 4 : 2;
  while (true) {
    const Bytes& parent = corpus_.pick(choices_, contestants);
    Bytes input = format_.mutate(choices_, parent, corpus_.pick(choices_, contestants));
    if (!keeps_inputs_small_ || input.size() <= kLargestSmallInput) return input;
  }
}

void Search::learn_from(Bytes input, Execution execution) {
  if (execution.failure) {
    const bool is_warning = execution.failure->defect.outcome == Outcome::warn;
    triage_.add(input, std::move(*execution.failure));
    // The children of a failing input mostly fail the same way.
    if (!is_warning) return;
  }
  if (input.size() > kLargestKept || corpus_.keep_if_new(input, execution.features)) return;
  if (has_coverage_ && unexplained_.size() < kMostUnexplainedInputs)
    unexplained_.push_back(std::move(input));
}

void Search::follow_candidate_coverage(const std::function<bool()>& may_go_on) {
  if (!has_coverage_) return;
  const auto blocks = subject_.take_coverage();
  has_coverage_ = blocks.has_value();
  if (!blocks) return;
  if (blocks_.size() > 0 && blocks_.lacks_any(*blocks))
    find_inputs_with_new_blocks(unexplained_, may_go_on);
  blocks_.add(*blocks);
  unexplained_.clear();
}

void Search::find_inputs_with_new_blocks(std::span<const Bytes> inputs,
                                         const std::function<bool()>& may_go_on) {
  const std::size_t half = inputs.size() / 2;
  for (const std::span<const Bytes> part : {inputs.first(half), inputs.subspan(half)}) {
    if (part.empty() || !may_go_on()) continue;
    subject_.execute(part);
    const std::vector<std::uint32_t> blocks =
        subject_.take_coverage().value_or(std::vector<std::uint32_t>());
    if (part.size() > 1 && blocks_.lacks_any(blocks)) find_inputs_with_new_blocks(part, may_go_on);
    if (part.size() == 1 && blocks_.add(blocks)) corpus_.keep(part[0]);
  }
}

}  // namespace wireproof::fuzz

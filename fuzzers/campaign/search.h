#pragma once

#include "fuzzers/campaign/corpus.h"
#include "fuzzers/campaign/triage.h"

namespace wireproof::fuzz {

struct SearchOptions {
  std::uint64_t seed = 0;
  std::uint64_t most_runs = 0;
  // Small inputs run many times as fast, and miss the faults that lie behind a size.
  bool keeps_inputs_small = false;
};

// One job of a campaign: it mutates the corpus, and tries the results on its own subject.
class Search {
 public:
  Search(const SearchOptions& options, const InputFormat& format, Subject& subject, Corpus& corpus,
         Triage& triage);

  bool has_runs_left() const { return runs_left_ > 0; }
  std::size_t batch_size() const { return batch_size_; }
  // Tries a batch, made of `replayed` while that lasts. Returns the number of executions.
  std::size_t try_batch(std::vector<Bytes>* replayed = nullptr);

  // From now on, notes the inputs that the corpus has no use for.
  void watch_candidate_coverage() { has_coverage_ = subject_.take_coverage().has_value(); }
  // Keeps those of them that reached new blocks of the candidate's code.
  void follow_candidate_coverage(const std::function<bool()>& may_go_on);
  std::size_t block_count() const { return blocks_.size(); }

 private:
  std::vector<Bytes> next_batch(std::vector<Bytes>* replayed);
  Bytes next_input();
  void learn_from(Bytes input, Execution execution);
  void find_inputs_with_new_blocks(std::span<const Bytes> inputs,
                                   const std::function<bool()>& may_go_on);

  const InputFormat& format_;
  Subject& subject_;
  Corpus& corpus_;
  Triage& triage_;
  bool keeps_inputs_small_;
  Choices choices_;
  std::uint64_t runs_left_;
  std::size_t batch_size_ = std::min<std::size_t>(subject_.batch_size(), 4);
  bool has_coverage_ = false;
  Coverage blocks_;
  std::vector<Bytes> unexplained_;  // inputs since the candidate was last asked
};

}  // namespace wireproof::fuzz

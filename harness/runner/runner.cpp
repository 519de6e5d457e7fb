#include "harness/runner/runner.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "harness/core/text.h"

namespace wireproof {
namespace {

// Vectors are pipelined in batches of up to this many.
constexpr std::size_t kBatchSize = 128;

// A candidate that answers nothing would otherwise take hours to fail every case.
constexpr std::size_t kMostTimeoutsInARow = 20;

using Batch = std::span<const Case* const>;

bool is_batched(const Case* each) {
  return !each->script && !is_huge_case(each->id) && !each->is_stress();
}

// Huge vectors come first, so that the jobs end together.
std::vector<Batch> make_batches(const Selection& cases, bool keeps_order) {
  std::vector<Batch> batches;
  std::vector<Batch> later;
  for (Batch rest = cases; !rest.empty();) {
    const Batch window = rest.first(std::min(rest.size(), kBatchSize));
    const auto size = std::ranges::find_if_not(window, is_batched) - window.begin();
    const Batch batch = window.first(std::max<std::size_t>(size, 1));
    const bool is_huge = size == 0 && !batch[0]->script;
    (is_huge || keeps_order ? batches : later).push_back(batch);
    rest = rest.subspan(batch.size());
  }
  batches.insert(batches.end(), later.begin(), later.end());
  return batches;
}

// The huge vectors each need several buffers of tens of megabytes. Handing those back to the system
// and faulting them in again would be half of the harness's time.
void keep_freed_memory() {
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

class Run {
 public:
  Run(const Selection& cases, const JudgeFactory& make_judge, const RunOptions& options)
      : cases_(cases),
        make_judge_(make_judge),
        options_(options),
        batches_(make_batches(cases, options.fail_fast)) {}

  Report run() {
    const auto start = std::chrono::steady_clock::now();
    {
      std::vector<std::jthread> other_jobs;
      for (std::size_t i = 1; i < std::min(options_.jobs, batches_.size()); ++i) {
        other_jobs.emplace_back([this] { work(); });
      }
      work();
    }
    if (error_) std::rethrow_exception(error_);
    for (const Case* each : cases_) {
      const auto found = results_.find(each);
      report_.cases.push_back(found != results_.end() ? std::move(found->second)
                                                      : skipped(*each, why_stopped_));
    }
    report_.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return std::move(report_);
  }

 private:
  // Takes a job out of the middle of its batch.
  struct Stopped {};

  void work() {
    try {
      const std::unique_ptr<Judge> judge = make_judge_();
      {
        const std::scoped_lock lock(mutex_);
        report_.candidate = judge->candidate_name();
      }
      for (std::size_t next = 0; !stopping_ && (next = next_batch_++) < batches_.size();) {
        judge->judge(batches_[next], [this](const Case& judged, CaseResult result) {
          record(judged, std::move(result));
        });
      }
    } catch (const Stopped&) {
      return;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
      stopping_ = true;
    }
  }

  void record(const Case& judged, CaseResult result) {
    options_.known_failures.apply(result);
    const std::scoped_lock lock(mutex_);
    if (stopping_) throw Stopped();
    if (result.outcome != Outcome::skip) {
      timeouts_in_a_row_ = result.outcome == Outcome::timeout ? timeouts_in_a_row_ + 1 : 0;
    }
    if (options_.fail_fast && fails_the_run(result.outcome)) {
      why_stopped_ = "--fail-fast ended the run";
    } else if (timeouts_in_a_row_ == kMostTimeoutsInARow) {
      why_stopped_ = counted(kMostTimeoutsInARow, "timeout") + " in a row ended the run";
    }
    stopping_ = !why_stopped_.empty();
    if (options_.on_result) options_.on_result(result);
    results_.emplace(&judged, std::move(result));
    if (stopping_) throw Stopped();
  }

  const Selection& cases_;
  const JudgeFactory& make_judge_;
  const RunOptions& options_;
  std::vector<Batch> batches_;
  std::atomic<std::size_t> next_batch_ = 0;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::unordered_map<const Case*, CaseResult> results_;
  std::size_t timeouts_in_a_row_ = 0;
  std::string why_stopped_;
  std::exception_ptr error_;
  Report report_;
};

}  // namespace

CaseResult result_of(const Case& judged, std::optional<Defect> defect) {
  CaseResult result = judged.new_result();
  result.outcome = defect ? defect->outcome : Outcome::pass;
  result.defect = std::move(defect);
  return result;
}

CaseResult skipped(const Case& judged, std::string why) {
  CaseResult result = judged.new_result();
  result.outcome = Outcome::skip;
  result.note = std::move(why);
  return result;
}

Report run_cases(const Selection& cases, const JudgeFactory& make_judge,
                 const RunOptions& options) {
  keep_freed_memory();
  return Run(cases, make_judge, options).run();
}

}  // namespace wireproof

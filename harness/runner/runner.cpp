#include "harness/runner/runner.h"

#include <malloc.h>

#include <algorithm>
#include <climits>
#include <deque>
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
std::deque<Batch> make_batches(const Selection& cases, bool keeps_order) {
  std::deque<Batch> batches;
  std::deque<Batch> later;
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
      const std::size_t jobs = std::min(options_.jobs, batches_.size());
      for (std::size_t job = 1; job < jobs; ++job)
        other_jobs.emplace_back([this, job] { work(job); });
      work(0);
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

  // Jobs work from both ends, so that each adapter has fewer kinds of case to load and warm up for.
  Batch take_batch(std::size_t job) {
    const std::scoped_lock lock(mutex_);
    if (stopping_ || batches_.empty()) return {};
    const bool takes_last = job % 2 == 1 && !options_.fail_fast;
    const Batch batch = takes_last ? batches_.back() : batches_.front();
    takes_last ? batches_.pop_back() : batches_.pop_front();
    return batch;
  }

  void work(std::size_t job) {
    try {
      const std::unique_ptr<Judge> judge = make_judge_();
      {
        const std::scoped_lock lock(mutex_);
        report_.candidate = judge->candidate_name();
      }
      for (Batch batch; !(batch = take_batch(job)).empty();) {
        judge->judge(batch, [this](const Case& judged, CaseResult result) {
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
  std::deque<Batch> batches_;
  bool stopping_ = false;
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

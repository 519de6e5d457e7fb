#include "fuzzers/campaign/campaign.h"

#include <algorithm>
#include <future>

#include "fuzzers/campaign/search.h"
#include "harness/candidate/cleanup.h"

namespace wireproof::fuzz {
namespace {

// The first job also replays old inputs, follows the candidate's coverage and does all triage. The
// others only search, each on a thread of its own.
class Campaign {
 public:
  Campaign(const CampaignOptions& options, Subject& subject, const SubjectFactory& make_subject,
           const KnownFailures& known)
      : options_(options),
        format_(*options.target->format),
        subject_(subject),
        make_subject_(make_subject),
        journal_(options, subject.name()),
        triage_(options, subject, journal_, known, stopped_) {}

  ~Campaign() { stopped_ = true; }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;

  bool run() {
    const StopSignal signal([this] { stopped_ = true; });
    const Suite suite = Suite::built_in();
    Search search(options_of(0), format_, subject_, corpus_, triage_);
    search.watch_candidate_coverage();
    std::vector<Bytes> old_inputs = format_.seeds(suite);
    triage_.allow_for_a_cold_start(
        std::span(old_inputs).first(std::min(old_inputs.size(), search.batch_size())));
    triage_.begin(suite);
    std::ranges::move(journal_.saved_inputs(), std::back_inserter(old_inputs));
    start_ = Clock::now();
    for (std::size_t job = 1; job < std::min(options_.jobs, options_.most_runs); ++job)
      other_jobs_.push_back(std::async(std::launch::async, [this, job] { run_other_job(job); }));

    while (goes_on(search)) {
      take_a_turn(search, old_inputs);
      triage_.work();
      note_progress(search);
    }
    for (std::future<void>& job : other_jobs_) {
      while (job.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
        note_progress(search);
      job.get();
    }
    note_progress(search);
    triage_.finish();
    if (executions_ == 0 && !stopped_) throw Error("the candidate could take none of the inputs");
    return journal_.finish();
  }

 private:
  SearchOptions options_of(std::uint64_t job) const {
    const std::uint64_t runs = options_.most_runs;
    return {.seed = options_.seed + journal_.earlier_executions() + (job << 56U),
            .most_runs = (runs / options_.jobs) + (job < runs % options_.jobs ? 1 : 0),
            .keeps_inputs_small = job == 1 && options_.target->codec != nullptr};
  }

  bool goes_on(const Search& search) const {
    return !stopped_ && search.has_runs_left() && Clock::now() - start_ < options_.time;
  }

  void take_a_turn(Search& search, std::vector<Bytes>& old_inputs) {
    // Old inputs and new take turns, so that a short campaign on a large corpus still searches.
    const Clock::time_point start = Clock::now();
    const bool replays =
        !old_inputs.empty() && (corpus_.empty() || 2 * replay_time_ <= start - start_);
    executions_ += search.try_batch(replays ? &old_inputs : nullptr);
    const Clock::time_point end = Clock::now();
    if (replays) replay_time_ += end - start;

    // Asking costs far more than an execution, so it covers many inputs, and gets a tenth of the
    // time.
    if (!old_inputs.empty() || 10 * coverage_time_ > end - start_) return;
    search.follow_candidate_coverage(
        [&] { return !stopped_ && Clock::now() < end + std::chrono::seconds(1); });
    coverage_time_ += Clock::now() - end;
  }

  void run_other_job(std::size_t job) {
    try {
      const std::unique_ptr<Subject> subject = make_subject_();
      if (!subject) throw Error("the adapter offers less on one start than on another");
      Search search(options_of(job), format_, *subject, corpus_, triage_);
      while (goes_on(search)) executions_ += search.try_batch();
    } catch (...) {
      stopped_ = true;
      throw;
    }
  }

  void note_progress(const Search& search) {
    journal_.note_progress(executions_, corpus_.feature_count() + search.block_count());
  }

  const CampaignOptions& options_;
  const InputFormat& format_;
  Subject& subject_;
  const SubjectFactory& make_subject_;
  std::atomic<bool> stopped_ = false;
  Journal journal_;
  Triage triage_;
  Corpus corpus_{journal_};
  Clock::time_point start_;
  std::atomic<std::uint64_t> executions_ = 0;
  Clock::duration coverage_time_{};
  Clock::duration replay_time_{};
  std::vector<std::future<void>> other_jobs_;  // last, since it waits for what uses the rest
};

}  // namespace

bool run_campaign(const CampaignOptions& options, Subject& subject,
                  const SubjectFactory& make_subject, const KnownFailures& known) {
  return Campaign(options, subject, make_subject, known).run();
}

}  // namespace wireproof::fuzz

#include "fuzzers/campaign/triage.h"

#include <algorithm>

namespace wireproof::fuzz {
namespace {

using namespace std::chrono_literals;

// The search only suspects a hang. The user's timeout confirms it.
constexpr Clock::duration kFirstSearchTimeout = 1s;
constexpr Clock::duration kTimeToShrink = 8s;
constexpr Clock::duration kTimeToFinish = 10s;

}  // namespace

Triage::Triage(const CampaignOptions& options, Subject& subject, Journal& journal,
               const KnownFailures& known, const std::atomic<bool>& stopped)
    : options_(options),
      subject_(subject),
      journal_(journal),
      known_(known),
      stopped_(stopped),
      search_timeout_(std::min(options.timeout, kFirstSearchTimeout)) {}

void Triage::allow_for_a_cold_start(std::span<const Bytes> inputs) {
  subject_.set_timeout(options_.timeout);
  const Clock::time_point start = Clock::now();
  const std::vector<Execution> executions = subject_.execute(inputs);
  if (std::ranges::any_of(executions,
                          [](const Execution& each) { return each.failure.has_value(); }))
    return;
  search_timeout_ = std::clamp(8 * (Clock::now() - start), search_timeout(), options_.timeout);
}

void Triage::begin(const Suite& suite) {
  subject_.set_timeout(search_timeout_);
  for (const Case* entry : suite.select({})) {
    if (stopped_ || known_.find(entry->id) == nullptr) continue;
    if (const auto failure = subject_.failure_of(*entry))
      listed_causes_.emplace(failure->cause, entry->id);
  }
  subject_.set_timeout(options_.timeout);
  journal_.recheck(subject_, [this](const Finding& finding) { return is_known(finding); });
  subject_.set_timeout(search_timeout_);
  start_ = Clock::now();
}

void Triage::add(Bytes input, Failure failure) {
  const std::scoped_lock lock(buckets_mutex_);
  Bucket& bucket = buckets_[failure.cause];
  // Two faults may look alike until they are shrunk, so a cause gets ever rarer further turns.
  if (++bucket.failures < std::size_t{1} << (2 * bucket.turns)) return;
  if (!bucket.waiting || input.size() < bucket.waiting->input.size()) {
    bucket.waiting = {std::move(input), std::move(failure)};
  }
}

void Triage::work() {
  while (!stopped_ && 3 * spent_ <= Clock::now() - start_ && take_turn(false, kTimeToShrink)) {
  }
}

void Triage::finish() {
  const Clock::time_point deadline = Clock::now() + kTimeToFinish;
  while (take_turn(true, stopped_ || Clock::now() > deadline ? 0s : kTimeToShrink / 2)) {
    if (!stopped_ && Clock::now() < deadline) continue;
    // Out of time: one input for each symptom that has had no turn, as it is.
    std::erase_if(buckets_, [&](const auto& entry) {
      return entry.second.waiting && turns_by_symptom_[entry.second.waiting->failure.symptom] > 0;
    });
  }
}

std::optional<Finding> Triage::next_in_line(bool only_first_turns) {
  const std::scoped_lock lock(buckets_mutex_);
  Bucket* chosen = nullptr;
  const auto rank = [&](const Bucket& bucket) {
    return std::tuple(bucket.turns, turns_by_symptom_[bucket.waiting->failure.symptom],
                      bucket.waiting->input.size());
  };
  for (auto& [cause, bucket] : buckets_) {
    if (!bucket.waiting || (only_first_turns && bucket.turns > 0)) continue;
    if (chosen == nullptr || rank(bucket) < rank(*chosen)) chosen = &bucket;
  }
  if (chosen == nullptr) return std::nullopt;
  ++chosen->turns;
  ++turns_by_symptom_[chosen->waiting->failure.symptom];
  return std::exchange(chosen->waiting, std::nullopt);
}

bool Triage::take_turn(bool only_first_turns, Clock::duration time_to_shrink) {
  const std::optional<Finding> next = next_in_line(only_first_turns);
  if (!next) return false;
  const Finding& first = *next;
  const Clock::time_point start = Clock::now();
  // Where shrinking cannot change the cause, a second turn has nothing to find.
  const bool is_settled = first.failure.cause == first.failure.symptom &&
                          (journal_.has_cause(first.failure.cause) || is_known(first));
  if (!is_settled) examine(first, time_to_shrink);
  subject_.set_timeout(search_timeout_);
  spent_ += Clock::now() - start;
  return true;
}

void Triage::examine(const Finding& first, Clock::duration time_to_shrink) {
  const bool hangs = first.failure.defect.outcome == Outcome::timeout;
  if (hangs && !is_a_real_hang(first.input)) return;
  if (hangs) subject_.set_timeout(search_timeout() / 4);
  const Clock::time_point deadline = Clock::now() + time_to_shrink;
  Finding finding = shrink(subject_, *options_.target->format, first,
                           [&] { return !stopped_ && Clock::now() < deadline; });
  if (journal_.has_cause(finding.failure.cause) || is_known(finding)) return;
  subject_.set_timeout(options_.timeout);
  finding = confirm(subject_, std::move(finding));
  if (finding.failures == 0 && finding.input != first.input) finding = confirm(subject_, first);
  if (finding.failures == 0 && hangs) return;
  // A wrong answer or a crash was real even if it never comes back.
  if (!journal_.has_cause(finding.failure.cause) && !is_known(finding))
    journal_.add(subject_, finding);
}

// Until one hang has outlasted the user's timeout, the candidate may only be slow.
bool Triage::is_a_real_hang(const Bytes& input) {
  if (!has_hung_) subject_.set_timeout(options_.timeout);
  // A race may need a few tries.
  for (int tries = 0; tries < 3; ++tries) {
    std::optional<Failure> failure = subject_.failure_on(input);
    if (!failure) continue;
    if (failure->defect.outcome == Outcome::timeout) return has_hung_ = true;
    add(input, std::move(*failure));
    break;
  }
  search_timeout_ = std::min(2 * search_timeout(), options_.timeout);
  return false;
}

bool Triage::is_known(const Finding& finding) {
  const std::string& cause = finding.failure.cause;
  const KnownFailures::Entry* entry = known_.find(cause_id(*options_.target, finding.failure));
  if (entry == nullptr) entry = known_.find(finding_id(*options_.target, finding));
  const auto listed = listed_causes_.find(cause);
  if (entry == nullptr && listed == listed_causes_.end()) return false;
  journal_.add_known(cause, entry != nullptr ? entry->reason : "as in " + listed->second);
  return true;
}

}  // namespace wireproof::fuzz

#include "harness/runner/adapter_judge.h"

#include <fmt/core.h>

#include "harness/candidate/adapter_stage.h"

namespace wireproof {
namespace {

// A vector this large goes alone, so that a batch of them is never in memory at once.
constexpr std::size_t kLargestInBatch = 256U << 10U;

bool goes_alone(const Vector& vector) {
  std::size_t size = vector.bytes ? vector.bytes->size() : 0;
  for (const Step& step : vector.steps) size += step.chunk ? step.chunk->size() : 0;
  const ValueExtent extent = vector.value ? measure(*vector.value) : ValueExtent{};
  return vector.max_memory || size + extent.parts + extent.string_bytes > kLargestInBatch;
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

AdapterJudge::AdapterJudge(AdapterOptions options)
    : options_(std::move(options)), profile_(adapter().profile()) {}

Adapter& AdapterJudge::adapter() {
  if (!adapter_ || !adapter_->is_running()) adapter_.emplace(loop_, options_);
  adapter_->set_timeout(timeout_);
  return *adapter_;
}

void AdapterJudge::judge(std::span<const Case* const> cases, const Sink& sink) {
  Selection batch;
  std::vector<std::vector<Trial>> batch_trials;
  for (const Case* each : cases) {
    std::optional<Vector> vector;
    if (!each->script) vector = each->vector();
    if (std::optional<std::string> why = vector ? obstacle(*vector) : obstacle(*each->script)) {
      sink(*each, skipped(*each, std::move(*why)));
    } else if (vector && !goes_alone(*vector) && !each->is_stress()) {
      batch.push_back(each);
      batch_trials.push_back(Trial::all_of(std::move(*vector)));
    } else {
      sink(*each, judge_measured(
                      *each, vector ? Trial::all_of(std::move(*vector)) : std::vector<Trial>()));
    }
  }
  for (std::size_t done = 0; done < batch.size();) {
    const Clock::time_point start = Clock::now();
    auto defects = judge_while_running(std::span(batch_trials).subspan(done));
    const double seconds_each = seconds_since(start) / static_cast<double>(defects.size());
    for (std::optional<Defect>& defect : defects) {
      const Case& judged = *batch[done++];
      CaseResult result = result_of(judged, std::move(defect));
      result.seconds = seconds_each;
      sink(judged, std::move(result));
    }
  }
}

std::optional<std::string> AdapterJudge::obstacle(const Vector& vector) const {
  return first_missing(capabilities_for(vector));
}

std::optional<std::string> AdapterJudge::obstacle(const Script& script) const {
  std::vector<std::string> capabilities = {fmt::format("{}.start", script.role->name)};
  capabilities.insert(capabilities.end(), script.needs.begin(), script.needs.end());
  for (const Value::Entry& limit : script.limits.entries()) capabilities.push_back(limit.key);
  return first_missing(capabilities);
}

std::optional<std::string> AdapterJudge::first_missing(
    const std::vector<std::string>& capabilities) const {
  for (const std::string& capability : capabilities) {
    if (!profile_.offers(capability)) return "the adapter does not offer " + capability;
  }
  return std::nullopt;
}

std::vector<std::optional<Defect>> AdapterJudge::judge_vectors(
    std::span<const std::vector<Trial>> vectors) {
  std::vector<std::optional<Defect>> defects;
  while (defects.size() < vectors.size()) {
    std::ranges::move(judge_while_running(vectors.subspan(defects.size())),
                      std::back_inserter(defects));
  }
  return defects;
}

std::vector<std::optional<Defect>> AdapterJudge::judge_while_running(
    std::span<const std::vector<Trial>> vectors) {
  // Failures come in runs, and one that happens alone need not be repeated to find its case.
  if (adapter_ && !adapter_->is_running()) return {judge_alone(vectors[0])};
  std::vector<std::optional<Defect>> defects(vectors.size());
  adapter().process().forget_errors();
  std::vector<Adapter::RequestId> ids;
  for (const std::vector<Trial>& trials : vectors) {
    for (const Trial& trial : trials) ids.push_back(send(trial));
  }
  std::size_t done = 0;
  try {
    for (auto id = ids.begin(); done < vectors.size(); ++done) {
      for (const Trial& trial : vectors[done]) keep_worst(defects[done], await(trial, *id++));
    }
  } catch (const CandidateFailure& failure) {
    // Replies may have been lost in the adapter's buffer, so any unanswered vector may be the
    // cause.
    Defect unexplained = vectors[done][0].defect(
        failure.outcome(),
        fmt::format("{} at or after this case, though on no case alone", failure.what()));
    unexplained.standard_error = adapter_->process().error_tail();
    for (std::size_t i = done; i < vectors.size(); ++i) {
      defects[i] = judge_alone(vectors[i]);
      if (adapter_->is_running()) continue;
      defects.resize(i + 1);
      return defects;
    }
    // A hang that does not come back may have been the machine's. A crash never is.
    if (failure.outcome() == Outcome::crash) defects[done] = std::move(unexplained);
  }
  return defects;
}

std::optional<Defect> AdapterJudge::judge_alone(const std::vector<Trial>& trials) {
  std::optional<Defect> worst;
  adapter().process().forget_errors();
  for (const Trial& trial : trials) {
    try {
      keep_worst(worst, await(trial, send(trial)));
    } catch (const CandidateFailure& failure) {
      worst = trial.defect(failure.outcome(), failure.what());
      worst->standard_error = adapter_->process().error_tail();
      break;
    }
  }
  return worst;
}

CaseResult AdapterJudge::judge_measured(const Case& judged, const std::vector<Trial>& trials) {
  const std::optional<std::size_t> bound =
      judged.script ? std::nullopt : trials[0].input().max_memory;
  const bool weighs = bound || judged.is_stress();
  const std::size_t before = weighs ? adapter().process().reset_peak_memory() : 0;
  const Clock::time_point start = Clock::now();
  std::optional<Defect> defect = judged.script ? judge_script(*judged.script) : judge_alone(trials);
  const double seconds = seconds_since(start);
  std::optional<std::size_t> growth;
  if (weighs && adapter_->is_running()) {
    growth = std::max(adapter_->process().peak_memory(), before) - before;
    const bool exceeds = bound && *growth > *bound;
    if (exceeds) {
      keep_worst(defect, trials[0].excess("its peak memory grew too much", *bound >> 20U,
                                          *growth >> 20U, "MiB"));
    }
    // What it keeps would hide the next case's growth.
    if (exceeds || judged.is_stress()) adapter_.reset();
  }
  CaseResult result = result_of(judged, std::move(defect));
  result.seconds = seconds;
  result.peak_memory = growth;
  return result;
}

Adapter::RequestId AdapterJudge::send(const Trial& trial) {
  CodecRequest request = write_codec_request(trial.input());
  return adapter_->send(std::move(request.fields), request.carrier);
}

std::optional<Defect> AdapterJudge::await(const Trial& trial, Adapter::RequestId id) {
  std::optional<Defect> defect = trial.judge(read_codec_reply(trial.input(), adapter_->await(id)));
  if (defect) defect->standard_error = adapter_->process().error_tail();
  return defect;
}

std::optional<Defect> AdapterJudge::judge_script(const Script& script) {
  Limits timers = script.timers;
  std::erase_if(timers.edit_entries(),
                [&](const Value::Entry& timer) { return !profile_.offers(timer.key); });
  return wireproof::judge_script(script, timers, [&](const Limits& limits, Delivery delivery) {
    return play_on_adapter(adapter(), script, limits, {.delivery = delivery});
  });
}

}  // namespace wireproof

#include <fmt/core.h>

#include <algorithm>

#include "fuzzers/campaign/adapter_subject.h"
#include "fuzzers/campaign/codec_features.h"

namespace wireproof::fuzz {
namespace {

// A hundred times the largest input.
constexpr std::size_t kMostMemoryGrowth = 256U << 20U;
constexpr std::string_view kMemoryRule = "pi.cbor.bounded-cost";

// Differential testing: the candidate's answers against the reference's.
class CodecSubject final : public AdapterSubject {
 public:
  CodecSubject(const CodecFormat& format, const AdapterOptions& options)
      : AdapterSubject(options), format_(format) {}

  bool has_work() const override {
    return std::ranges::any_of(format_.layers(), [&](const Layer* layer) {
      return std::ranges::any_of(std::array{Operation::decode, Operation::encode},
                                 [&](Operation operation) {
                                   return format_.takes({.layer = layer, .operation = operation}) &&
                                          offers(*layer, operation);
                                 });
    });
  }

  std::size_t batch_size() const override { return 1024; }
  std::string_view extension() const override { return ".jsonl"; }

  std::vector<Execution> execute(std::span<const Bytes> inputs) override {
    std::vector<Execution> executions(inputs.size(), {.is_judged = false});
    std::vector<std::size_t> sent;
    std::vector<std::vector<Trial>> trials;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      std::optional<Question> question = question_of(inputs[i]);
      if (!question) continue;
      executions[i] = {.features = features_of(*question)};
      sent.push_back(i);
      trials.emplace_back().emplace_back(std::move(question->vector));
    }
    const std::size_t memory_before = judge_.adapter().process().reset_peak_memory();
    std::vector<std::optional<Defect>> defects = judge_.judge_vectors(trials);
    if (judge_.adapter().process().peak_memory() > memory_before + kMostMemoryGrowth) {
      restart();
      for (std::size_t i = 0; i < sent.size(); ++i)
        keep_worst(defects[i], measure_alone(trials[i][0].input()));
    }
    for (std::size_t i = 0; i < sent.size(); ++i) {
      if (defects[i])
        executions[sent[i]].failure = classify(trials[i][0].input(), std::move(*defects[i]));
    }
    return executions;
  }

  std::string case_text(const Bytes& input, const std::string& id) const override {
    Vector vector = question_of(input).value().vector;
    vector.id = id;
    if (memory_findings_.contains(hash_of(write_vector(with_id(vector, "")))))
      vector = with_memory_bound(std::move(vector));
    return write_vector(vector) + "\n";
  }

  std::optional<Failure> failure_of(const Case& entry) override {
    if (entry.script) return std::nullopt;
    const Vector vector = entry.vector();
    return format_.takes(vector) ? failure_on(format_.write(CodecInput::of(vector))) : std::nullopt;
  }

 private:
  bool offers(const Layer& layer, Operation operation) const {
    return judge_.profile().offers(fmt::format("{}.{}", layer.name(), name_of(operation)));
  }

  std::optional<Question> question_of(const Bytes& bytes) const {
    CodecInput input = format_.read(bytes);
    if (!offers(*input.layer, input.operation)) return std::nullopt;
    std::erase_if(input.limits.edit_entries(),
                  [&](const Value::Entry& limit) { return !judge_.profile().offers(limit.key); });
    std::optional<Question> question = question_for(input);
    if (question && judge_.obstacle(question->vector)) question.reset();
    return question;
  }

  static Vector with_id(Vector vector, std::string id) {
    vector.id = std::move(id);
    return vector;
  }

  static Vector with_memory_bound(Vector vector) {
    vector.rules.emplace(vector.rules.begin(), kMemoryRule);
    vector.max_memory = kMostMemoryGrowth;
    return vector;
  }

  std::optional<Defect> measure_alone(const Vector& vector) {
    if (!vector.layer->name().starts_with("pi-")) return std::nullopt;
    Suite suite;
    suite.add_text("memory.jsonl", write_vector(with_memory_bound(with_id(vector, "memory"))));
    std::optional<Defect> defect;
    judge_.judge(suite.select({}),
                 [&](const Case&, CaseResult result) { defect = std::move(result.defect); });
    if (defect && defect->rule == kMemoryRule)
      memory_findings_.insert(hash_of(write_vector(vector)));
    return defect;
  }

  static Failure classify(const Vector& vector, Defect defect) {
    Failure failure{std::move(defect)};
    const Defect& found = failure.defect;
    failure.symptom = found.outcome == Outcome::crash ? "crash-" + crash_slug(found)
                      : found.outcome == Outcome::timeout
                          ? "hang"
                          : slug_of(found.message.substr(0, found.message.find_first_of(":,")));
    failure.cause = fmt::format("{}.{}/{}/{}", vector.layer->name(), name_of(vector.operation),
                                found.rule, failure.symptom);
    // An invalid input must not shrink into one that breaks another rule.
    const auto failing_steps = std::ranges::count(vector.steps, true, &Step::fails);
    if (found.expected == "rejected" && failing_steps <= 1) failure.symptom += "/" + found.rule;
    return failure;
  }

  const CodecFormat& format_;
  std::set<std::uint64_t> memory_findings_;
};

}  // namespace

std::unique_ptr<AdapterSubject> codec_subject(const CodecFormat& format,
                                              const AdapterOptions& options) {
  return std::make_unique<CodecSubject>(format, options);
}

}  // namespace wireproof::fuzz

#include "harness/runner/vector_judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/catalogue.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

// Cutting anything larger shows nothing new, and costs much.
constexpr std::size_t kLargestRecut = 1U << 20U;
constexpr std::size_t kMostStepsShown = 24;

std::string preview_hex(std::string_view bytes) {
  constexpr std::size_t kMostShown = 120;
  if (bytes.size() <= kMostShown) return bytes.empty() ? "no bytes" : to_hex(bytes);
  return fmt::format("{}… ({} bytes)", to_hex(bytes.substr(0, kMostShown)), bytes.size());
}

std::string refusal(const std::string& error) { return "rejected: " + abbreviate(error, 300); }

// Two long values can look alike in a preview, so say where they part.
std::string first_difference(const Value& expected, const Value& actual,
                             const std::string& path = "") {
  if (expected.is_array() && expected.items().size() == actual.items().size()) {
    for (std::size_t i = 0; i < expected.items().size(); ++i) {
      if (expected.at(i) != actual.at(i))
        return first_difference(expected.at(i), actual.at(i), fmt::format("{}[{}]", path, i));
    }
  }
  constexpr std::size_t kLargestMapSearched = 1000;
  if (actual.is_map() && actual.entries().size() <= kLargestMapSearched) {
    for (const auto& [key, member] : expected.entries()) {
      const std::string inner = fmt::format("{}[{}]", path, preview(key, 40));
      if (!actual.has(key)) return fmt::format(": {} is missing", inner);
      if (member != actual[key]) return first_difference(member, actual[key], inner);
    }
  }
  if (path.empty()) return "";
  return fmt::format(": {} is {}, not {}", abbreviate(path, 100), preview(actual, 60),
                     preview(expected, 60));
}

std::string describe_step(const Value::Array& items, const std::optional<std::string>& ending) {
  std::string text;
  for (std::size_t i = 0; i < items.size() && i < 4; ++i)
    text += (i > 0 ? ", " : "") + preview(items[i], 300);
  if (items.size() > 4) text += fmt::format(", … ({} items)", items.size());
  if (!ending) return text.empty() ? "no item and no error" : text;
  return text.empty() ? *ending : text + ", then " + *ending;
}

std::string describe_input(const Vector& vector) {
  std::string text = fmt::format("{}.{}", vector.layer->name(), name_of(vector.operation));
  if (!vector.limits.entries().empty()) text += " with " + to_json(vector.limits);
  if (vector.operation == Operation::encode) text += " of " + preview(*vector.value);
  for (std::size_t i = 0; i < vector.steps.size() && i < kMostStepsShown; ++i) {
    const std::optional<Bytes>& chunk = vector.steps[i].chunk;
    text += (i == 0 ? ": " : ", ") + (chunk ? "push " + counted(chunk->size(), "byte") : "end");
  }
  return vector.steps.size() > kMostStepsShown ? text + ", …" : text;
}

// Pushes are joined up to the first that fails.
std::vector<Step> joined_steps(const std::vector<Step>& steps) {
  std::vector<Step> joined;
  for (const Step& step : steps) {
    if (joined.empty() || !step.chunk || !joined.back().chunk || joined.back().fails) {
      joined.push_back(step);
      continue;
    }
    *joined.back().chunk += *step.chunk;
    joined.back().items.insert(joined.back().items.end(), step.items.begin(), step.items.end());
    joined.back().fails = step.fails;
  }
  return joined;
}

// A decoder may put a failure off by one step, so there must be one more to show it.
void leave_room_for_late_failure(std::vector<Step>& steps) {
  if (!steps.empty() && steps.back().fails && !steps.back().items.empty())
    steps.push_back({Bytes(), {}, true});
}

std::vector<StepResult> merge_pieces(std::vector<StepResult> results,
                                     std::span<const std::size_t> pieces) {
  std::vector<StepResult> merged;
  auto next = results.begin();
  for (const std::size_t count : pieces) {
    StepResult& whole = merged.emplace_back();
    for (std::size_t i = 0; i < count; ++i, ++next) {
      std::ranges::move(next->items, std::back_inserter(whole.items));
      if (!whole.error) whole.error = std::move(next->error);
    }
  }
  return merged;
}

std::size_t longest_error(const CodecResult& result) {
  std::size_t longest = count_characters(result.error.value_or(""));
  for (const StepResult& step : result.steps)
    longest = std::max(longest, count_characters(step.error.value_or("")));
  return longest;
}

}  // namespace

std::vector<Trial> Trial::all_of(Vector vector) {
  std::vector<Trial> trials;
  trials.reserve(3);
  leave_room_for_late_failure(vector.steps);
  const Vector& whole = trials.emplace_back(std::move(vector)).input_;
  std::size_t size = 0;
  for (const Step& step : whole.steps) size += step.chunk ? step.chunk->size() : 0;
  if (size == 0 || size > kLargestRecut) return trials;

  Trial split(whole);
  split.delivery_ = Delivery::split;
  split.unsplit_ = std::exchange(split.input_.steps, {});
  for (const Step& step : split.unsplit_) {
    std::vector<Step>& steps = split.input_.steps;
    const std::size_t before = steps.size();
    if (step.chunk) {
      for (const std::string_view piece : cut_for(Delivery::split, *step.chunk))
        steps.push_back({Bytes(piece)});
    } else {
      steps.emplace_back();
    }
    steps.back().items = step.items;  // they decide how values travel
    split.pieces_.push_back(steps.size() - before);
  }
  if (split.input_.steps.size() > whole.steps.size()) trials.push_back(std::move(split));

  if (std::vector<Step> steps = joined_steps(whole.steps); steps.size() < whole.steps.size()) {
    Trial& joined = trials.emplace_back(whole);
    joined.delivery_ = Delivery::joined;
    joined.input_.steps = std::move(steps);
    leave_room_for_late_failure(joined.input_.steps);
  }
  return trials;
}

std::optional<Defect> Trial::judge(CodecResult result) const {
  if (result.crash) return defect(Outcome::crash, "it crashed: " + abbreviate(*result.crash, 1000));
  const std::size_t error_length = input_.max_error_length ? longest_error(result) : 0;
  if (!pieces_.empty()) result.steps = merge_pieces(std::move(result.steps), pieces_);
  if (auto found = input_.decodes_stream() ? judge_steps(result.steps) : judge_whole(result))
    return found;
  if (error_length <= input_.max_error_length.value_or(0)) return std::nullopt;
  return excess("its error text is too long", *input_.max_error_length, error_length, "characters");
}

std::optional<Defect> Trial::judge_whole(const CodecResult& result) const {
  const bool decodes = input_.operation == Operation::decode;
  const auto expected = [&] {
    return decodes ? preview(*input_.value) : preview_hex(*input_.bytes);
  };
  const auto actual = [&] { return decodes ? preview(result.value) : preview_hex(result.bytes); };
  if (result.error) {
    if (input_.verdict != Verdict::accept) return std::nullopt;
    return mismatch("it rejected a valid input", expected(), refusal(*result.error));
  }
  if (input_.verdict == Verdict::reject)
    return mismatch("it accepted an invalid input", "rejected", actual());
  if (decodes && input_.value && *input_.value != result.value) {
    return mismatch("it decoded another value" + first_difference(*input_.value, result.value),
                    expected(), actual());
  }
  if (decodes || !input_.bytes || input_.layer->same_encoding(*input_.bytes, result.bytes))
    return std::nullopt;
  Defect wrong = mismatch("it wrote other bytes", expected(), actual());
  wrong.bytes = annotate_bytes(*input_.layer, result.bytes, input_.limits);
  wrong.bytes.insert(wrong.bytes.begin(), {.note = "(what it wrote)"});
  return wrong;
}

std::optional<Defect> Trial::judge_steps(const std::vector<StepResult>& results) const {
  const std::vector<Step>& steps = expected_steps();
  if (input_.verdict == Verdict::either &&
      (std::ranges::any_of(results,
                           [](const StepResult& result) { return result.error.has_value(); }) ||
       std::ranges::all_of(steps, [](const Step& step) { return step.items.empty(); }))) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    const StepResult& result = results[i];
    const bool is_prefix = result.items.size() <= step.items.size() &&
                           std::equal(result.items.begin(), result.items.end(), step.items.begin());
    const bool is_complete = is_prefix && result.items.size() == step.items.size();
    const bool is_right =
        result.error ? step.fails && is_prefix : is_complete && !(step.fails && step.items.empty());
    if (is_right) continue;
    std::string message = "it gave other items" + first_difference(step.items, result.items);
    if (step.fails != result.error.has_value()) {
      message = step.fails ? "it accepted an invalid input" : "it rejected a valid input";
    }
    if (steps.size() > 2 || i > 0)
      message += fmt::format(", in step {} of {}", i + 1, steps.size());
    return mismatch(
        message, describe_step(step.items, step.fails ? std::optional("rejected") : std::nullopt),
        describe_step(result.items,
                      result.error ? std::optional(refusal(*result.error)) : std::nullopt));
  }
  return std::nullopt;
}

Defect Trial::defect(Outcome outcome, std::string message) const {
  const auto binding = std::ranges::find_if_not(input_.rules, is_advisory);
  Defect found{.outcome = outcome, .message = std::move(message), .input = describe_input(input_)};
  if (!input_.rules.empty())
    found.rule = binding != input_.rules.end() ? *binding : input_.rules[0];
  if (delivery_ != Delivery::whole) {
    found.delivery = name_of(delivery_);
    found.rule = input_.layer->chunking_rule();
  }
  if (outcome == Outcome::fail && is_advisory(found.rule)) found.outcome = Outcome::warn;
  if (input_.operation == Operation::decode)
    found.bytes = annotate_bytes(*input_.layer, input_.wire_bytes(), input_.limits);
  return found;
}

Defect Trial::excess(std::string message, std::size_t bound, std::size_t amount,
                     std::string_view unit) const {
  Defect found = mismatch(std::move(message), fmt::format("at most {} {}", bound, unit),
                          fmt::format("{} {}", amount, unit));
  found.rule = input_.rules.at(0);
  found.outcome = is_advisory(found.rule) ? Outcome::warn : Outcome::fail;
  return found;
}

Defect Trial::mismatch(std::string message, std::string expected, std::string actual) const {
  Defect found = defect(Outcome::fail, std::move(message));
  found.expected = std::move(expected);
  found.actual = std::move(actual);
  return found;
}

void keep_worst(std::optional<Defect>& worst, std::optional<Defect> next) {
  if (next && (!worst || (worst->outcome == Outcome::warn && next->outcome != Outcome::warn)))
    worst = std::move(next);
}

std::optional<Defect> judge_vector(Vector vector,
                                   const std::function<CodecResult(const Vector&)>& codec) {
  std::optional<Defect> worst;
  for (const Trial& trial : Trial::all_of(std::move(vector)))
    keep_worst(worst, trial.judge(codec(trial.input())));
  return worst;
}

}  // namespace wireproof

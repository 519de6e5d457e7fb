#include "harness/vectors/reference_result.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

std::optional<Fault> fill_in_steps(Vector& vector) {
  const std::unique_ptr<Framer> framer = vector.layer->framer(vector.limits);
  std::optional<Fault> first_fault;
  for (Step& step : vector.steps) {
    step.items.clear();
    const Framer::Handler collect = [&](std::string_view payload) -> std::optional<Fault> {
      Result<Value> item = vector.layer->decode(payload, vector.limits);
      if (!item) return std::move(item.error());
      step.items.push_back(std::move(*item));
      return std::nullopt;
    };
    std::optional<Fault> fault = step.chunk ? framer->push(*step.chunk, collect) : framer->end();
    step.fails = fault.has_value();
    if (!first_fault) first_fault = std::move(fault);
  }
  return first_fault;
}

template <class T>
std::optional<Fault> fill_in(std::optional<T>& field, Result<T> result) {
  field.reset();
  if (!result) return std::move(result.error());
  field = std::move(*result);
  return std::nullopt;
}

std::optional<std::string> different_step(const Vector& claimed, const Vector& found) {
  for (std::size_t i = 0; i < claimed.steps.size(); ++i) {
    const Step& step = found.steps[i];
    if (step.fails != claimed.steps[i].fails) {
      return fmt::format("step {} {} in the reference", i + 1,
                         step.fails ? "fails" : "does not fail");
    }
    if (step.items != claimed.steps[i].items) {
      return fmt::format("step {} gives the items {} in the reference", i + 1, preview(step.items));
    }
  }
  return std::nullopt;
}

// Only once the verdicts agree.
std::optional<std::string> different_result(const Vector& claimed, const Vector& found) {
  if (claimed.decodes_stream()) return different_step(claimed, found);
  if (found.verdict == Verdict::reject) return std::nullopt;
  if (claimed.operation == Operation::decode) {
    if (!claimed.value || *claimed.value == *found.value) return std::nullopt;
    return "the reference decodes it to " + preview(*found.value);
  }
  if (!claimed.bytes || claimed.layer->same_encoding(*found.bytes, *claimed.bytes)) {
    return std::nullopt;
  }
  return "the reference encodes it as " + abbreviate(to_hex(*found.bytes), 400);
}

}  // namespace

std::optional<Fault> fill_in_reference_result(Vector& vector) {
  const Layer& layer = *vector.layer;
  std::optional<Fault> fault;
  if (vector.decodes_stream()) {
    fault = fill_in_steps(vector);
  } else if (vector.operation == Operation::decode) {
    fault = fill_in(vector.value, layer.decode(*vector.bytes, vector.limits));
  } else {
    fault = fill_in(vector.bytes, layer.encode(*vector.value, vector.limits));
  }
  vector.verdict = fault ? Verdict::reject : Verdict::accept;
  return fault;
}

std::optional<std::string> disagreement_with_reference(const Vector& vector) {
  Vector found = vector;
  const std::optional<Fault> fault = fill_in_reference_result(found);
  if (vector.verdict == Verdict::either) {
    const bool has_result =
        !vector.decodes_stream() ||
        std::ranges::any_of(vector.steps, [](const Step& step) { return !step.items.empty(); });
    return fault || !has_result ? std::nullopt : different_result(vector, found);
  }
  if (!fault) {
    if (vector.verdict == Verdict::reject) return "the reference accepts it";
  } else if (vector.verdict == Verdict::accept) {
    return fmt::format("the reference rejects it under {}: {}", fault->rule, fault->message);
  }
  return different_result(vector, found);
}

}  // namespace wireproof

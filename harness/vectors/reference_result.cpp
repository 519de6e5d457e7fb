#include "harness/vectors/reference_result.h"

#include <fmt/core.h>

#include "harness/runner/vector_judge.h"

namespace wireproof {
namespace {

std::optional<Fault> fill_in_steps(Vector& vector) {
  const std::unique_ptr<Framer> framer = vector.layer->framer(vector.limits);
  std::optional<Fault> first_fault;
  for (Step& step : vector.steps) {
    step.items.clear();
    std::optional<Fault> fault =
        step.chunk
            ? framer->push(*step.chunk, collect_values(*vector.layer, vector.limits, step.items))
            : framer->end();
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
  const auto defect = judge_vector(vector, [](const Vector& input) { return run_codec(input); });
  if (!defect) return std::nullopt;
  return fmt::format("the vector expects {}, but the reference gives {}", defect->expected,
                     defect->actual);
}

}  // namespace wireproof

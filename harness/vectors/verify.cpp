#include "harness/vectors/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/catalogue.h"
#include "harness/script/player.h"
#include "harness/vectors/reference_result.h"

namespace wireproof {
namespace {

std::optional<CaseFlaw> verify_vector(Vector vector) {
  if (auto message = disagreement_with_reference(vector))
    return CaseFlaw{true, std::move(*message)};
  if (vector.verdict != Verdict::reject) return std::nullopt;
  if (find_rule(vector.rules.front())->level == Level::either) {
    return CaseFlaw{true, fmt::format("{} allows both outcomes, so it cannot demand a rejection",
                                      vector.rules.front())};
  }
  const std::optional<Fault> fault = fill_in_reference_result(vector);
  if (!fault || std::ranges::count(vector.rules, fault->rule) > 0) return std::nullopt;
  return CaseFlaw{false, fmt::format("its rules lack {}, under which the reference rejects it: {}",
                                     fault->rule, fault->message)};
}

}  // namespace

std::optional<CaseFlaw> verify_case(const Case& checked) {
  if (!checked.script) return verify_vector(checked.vector());
  const std::optional<Defect> defect = judge_script_in_memory(*checked.script);
  if (!defect) return std::nullopt;
  return CaseFlaw{
      true, fmt::format("the reference fails it under {}: {}", defect->rule, defect->message)};
}

}  // namespace wireproof

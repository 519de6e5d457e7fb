#include "harness/core/result.h"

#include <algorithm>

#include "harness/core/text.h"

namespace wireproof {

CandidateFailure::CandidateFailure(Outcome outcome, std::string_view what)
    : runtime_error(printable(what)), outcome_(outcome) {}

std::size_t Report::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(cases, outcome, &CaseResult::outcome));
}

bool Report::failed() const {
  return !problems.empty() || std::ranges::any_of(cases, fails_the_run, &CaseResult::outcome);
}

std::string Report::rerun_command(const CaseResult& result) const {
  std::string command = rerun;
  const std::size_t place = command.find("{}");
  return place == std::string::npos ? command : command.replace(place, 2, result.id);
}

}  // namespace wireproof

#pragma once

#include <functional>

#include "harness/runner/judge.h"
#include "harness/runner/known_failures.h"

namespace wireproof {

struct RunOptions {
  std::size_t jobs = 1;
  bool fail_fast = false;
  KnownFailures known_failures{};
  // Called with each result as it comes, never from two threads at once.
  std::function<void(const CaseResult&)> on_result{};
};

// Judges the cases on up to `jobs` threads. The report has them in the selection's order; after a
// failure with `fail_fast`, or many timeouts in a row, those not reached are skipped. Throws Error
// if judging cannot go on.
Report run_cases(const Selection& cases, const JudgeFactory& make_judge, const RunOptions& options);

}  // namespace wireproof

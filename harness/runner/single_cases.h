#pragma once

#include "harness/runner/judge.h"
#include "harness/runner/known_failures.h"

namespace wireproof {

// For test frameworks, which ask for one case at a time.
inline CaseResult judge_one(Judge& judge, const Case& asked, const KnownFailures& known_failures) {
  CaseResult result;
  judge.judge(Selection{&asked}, [&](const Case&, CaseResult given) { result = std::move(given); });
  known_failures.apply(result);
  return result;
}

}  // namespace wireproof

#pragma once

#include <optional>
#include <string>

#include "harness/runner/suite.h"

namespace wireproof {

// What is amiss with a case itself.
struct CaseFlaw {
  // If not, the case passes a correct candidate, but a failure of it would mislead.
  bool is_wrong = true;
  std::string message;
};

// Runs a vector or a script on the reference.
std::optional<CaseFlaw> verify_case(const Case& checked);

}  // namespace wireproof

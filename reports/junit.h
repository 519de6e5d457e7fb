#pragma once

#include <string>

#include "harness/core/result.h"

namespace wireproof {

// A failure is <failure>, a crash or a timeout <error>, and a known failure <skipped>.
std::string junit_report(const Report& report);

}  // namespace wireproof

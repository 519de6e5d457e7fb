#pragma once

#include "fuzzers/inputs/oracle.h"

namespace wireproof::fuzz {

// The way that the reference took through the input: which refusal, and which kinds of item at
// which sizes. It is read off the result, so the reference needs no instrumentation.
std::vector<std::uint32_t> features_of(const Question& question);

}  // namespace wireproof::fuzz

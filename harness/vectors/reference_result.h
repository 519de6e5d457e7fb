#pragma once

#include <optional>
#include <string>

#include "harness/core/vector.h"

namespace wireproof {

// Replaces the vector's verdict and result with the reference's, and returns its first fault. Only
// the layer, operation, limits and input are read.
std::optional<Fault> fill_in_reference_result(Vector& vector);

// How the reference's verdict or result differs from the vector's. Nothing if they agree.
std::optional<std::string> disagreement_with_reference(const Vector& vector);

}  // namespace wireproof

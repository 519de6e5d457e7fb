#pragma once

#include <filesystem>

#include "harness/core/vector.h"

namespace wireproof {

// A vector for decoding `wire`, or for encoding `value`. The reference gives its verdict, result,
// rules and reason, and its id comes from the input. The second throws Error for a value that an
// adapter could not be given.
Vector vector_for_bytes(const Layer& layer, Bytes wire, const Limits& limits);
Vector vector_for_value(const Layer& layer, Value value, const Limits& limits);

// Appends to a vector file, which it makes if need be. Throws Error, and changes nothing, if the
// file is malformed or the id is taken there or in the built-in suite.
void append_vector(const std::filesystem::path& file, const Vector& vector);

}  // namespace wireproof

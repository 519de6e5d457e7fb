#pragma once

#include <cstdint>
#include <string_view>

#include "harness/core/vector.h"

namespace wireproof {

// Hashes that are the same on every platform, so that they can go into seeds and ids.
std::uint64_t fingerprint(std::string_view bytes);
// Of the layer, operation, limits and input, and of nothing else.
std::uint64_t fingerprint_of_input(const Vector& vector);

}  // namespace wireproof

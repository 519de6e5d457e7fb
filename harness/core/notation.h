#pragma once

#include <cstddef>
#include <string_view>

#include "harness/core/value.h"

// The recipes and tags of docs/vectors.md.
namespace wireproof {

// How far one recipe may expand.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::size_t kMaxRecipeBytes = 256U << 10U;
constexpr std::size_t kMaxRecipeParts = 20'000;
#else
constexpr std::size_t kMaxRecipeBytes = 128U << 20U;
constexpr std::size_t kMaxRecipeParts = 20'000'000;
#endif

bool is_notation_tag(std::string_view key);

// Both throw Error.
Bytes read_bytes(const Value& recipe);
Value read_notation(const Value& json);

// The inverse of read_notation: plain JSON that stands for `value`.
Value write_notation(const Value& value);

}  // namespace wireproof

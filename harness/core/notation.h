#pragma once

#include <cstddef>
#include <string_view>

#include "harness/core/value.h"

// The recipes and tags of docs/vectors.md.
namespace wireproof {

// How far one recipe may expand. Only a fuzz target changes them.
inline std::size_t max_recipe_bytes = 128U << 20U;
inline std::size_t max_recipe_parts = 20'000'000;

bool is_notation_tag(std::string_view key);
bool mentions_notation_tag(std::string_view bytes);

// Both throw Error.
Bytes read_bytes(const Value& recipe);
Value read_notation(const Value& json);

// The inverse of read_notation: plain JSON that stands for `value`.
Value write_notation(const Value& value);

}  // namespace wireproof

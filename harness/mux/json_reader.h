#pragma once

#include <cstddef>
#include <string_view>

#include "harness/core/error.h"
#include "harness/core/json_reader.h"

// The mux's rules about JSON.
namespace wireproof::mux {

constexpr std::string_view kJsonCornersRule = "mux.frame.json-corners";
// Every reader takes this much nesting, and ours takes kMaxJsonDepth.
constexpr std::size_t kPortableJsonDepth = 32;
constexpr std::size_t kMaxJsonDepth = 500;

using JsonText = JsonDocument;

// Checks the whole document, but leaves the containers at `kept_depth` empty.
Result<JsonText> read_json_text(std::string_view text, std::size_t kept_depth = SIZE_MAX);

// Whether a correct reader may refuse or alter the value: it has a repeated key, a number that may
// have been an integer beyond 2^53, or deep nesting.
bool has_json_corner(const Value& value);

// Whether JSON text can hold the value at all, and whether JavaScript also writes it unchanged.
bool is_json(const Value& value);
bool is_lossless_json(const Value& value);

}  // namespace wireproof::mux

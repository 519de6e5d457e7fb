#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/core/value.h"

namespace wireproof {

constexpr std::size_t kMaxValueDepth = 1024;

// One JSON document, at most kMaxValueDepth deep. Tags are left as they are: see notation.h.
// Throws Error.
Value parse_json(std::string_view text);

enum class JsonStyle : std::uint8_t {
  plain,     // every map is an object
  readable,  // the vector notation: read_notation gives the same value back
  exact,     // the adapter notation: every map and floating-point number is tagged
};

// Byte strings and non-finite numbers are tagged in every style.
void append_json(std::string& out, const Value& value, JsonStyle style = JsonStyle::readable);
std::string to_json(const Value& value, JsonStyle style = JsonStyle::readable);
void append_json_text(std::string& out, std::string_view text);
void append_json_real(std::string& out, double real);

// The start of the readable form, for messages. It costs no more for a huge value.
std::string preview(const Value& value, std::size_t most_bytes = 400);

}  // namespace wireproof

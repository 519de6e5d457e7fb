#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/value.h"

namespace wireproof {

// A value of a script, which may have open parts. Scope::resolve removes `json`, `variable` and
// the calls of functions, and folds whatever is fully known into a `literal`.
struct Pattern {
  enum class Kind : std::uint8_t { json, literal, variable, call, anything, capture, array, map };

  Kind kind = Kind::anything;
  Value value{};                    // json: a notation, not yet expanded; literal
  std::string name{};               // variable (with any .fields), call, capture
  std::vector<Pattern> children{};  // call, array, map
  std::vector<std::string> keys{};  // map
  bool allows_more_keys = false;

  static Pattern literal(Value value) { return {.kind = Kind::literal, .value = std::move(value)}; }
  bool is_literal() const { return kind == Kind::literal; }
};

// Throws Error.
Pattern parse_pattern(std::string_view text);
// The length of the name that starts `text`.
std::size_t name_length(std::string_view text);

// The rest take resolved patterns.

// On a match, adds what the pattern captures.
bool matches(const Pattern& pattern, const Value& value, Value::Map& captures);
// The parts that are known, with null for the others.
Value known_parts(const Pattern& pattern);
std::string describe(const Pattern& pattern);

}  // namespace wireproof

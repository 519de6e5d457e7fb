#pragma once

#include <string>
#include <vector>

#include "fuzzers/generators/choices.h"
#include "harness/core/value.h"

// Random values that both protocols carry: numbers are finite and safe, text is UTF-8, and keys are
// unique.
namespace wireproof::generators {

struct ValueOptions {
  bool byte_strings = false;
  bool negative_zero = true;
  std::size_t most_depth = 5;
};

void append_utf8(std::string& out, char32_t code_point);

// Mostly short, and now and then up to 70,000 bytes.
Bytes random_bytes(Choices& choices);
std::string random_text(Choices& choices);
// Short, and never empty.
std::string random_name(Choices& choices);
// A key that `map` does not have.
std::string random_new_key(Choices& choices, const Value& map);

// Within ±(2^53 - 1).
std::int64_t random_integer(Choices& choices);
// Finite, and never whole.
double random_fraction(Choices& choices);

Value random_value(Choices& choices, const ValueOptions& options = {});
// A small value whose kind is not that of `other`. All numbers are of one kind.
Value random_other_kind(Choices& choices, const Value& other, const ValueOptions& options = {});

// `root`, or any element or member below it.
Value& random_part(Choices& choices, Value& root);
// `inner` inside `levels` arrays and maps.
Value nest_randomly(Choices& choices, Value inner, std::size_t levels);
// Reorders the entries of a map, and of the maps among its members.
void shuffle_keys(Choices& choices, Value& value);

// "null", "a number", "an array" and so on.
std::string_view describe_kind(const Value& value);

}  // namespace wireproof::generators

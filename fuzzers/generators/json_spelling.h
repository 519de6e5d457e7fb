#pragma once

#include <string>

#include "fuzzers/generators/choices.h"
#include "harness/core/value.h"

namespace wireproof::generators {

// One of the many JSON texts for `value`, with random white space, escapes and forms of numbers.
// A byte string in `value` is copied as it is, which is the way to plant a bad token.
std::string spell_json(Choices& choices, const Value& value);

}  // namespace wireproof::generators

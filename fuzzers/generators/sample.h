#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzzers/generators/choices.h"
#include "harness/core/vector.h"

namespace wireproof::generators {

// The rules that an input is about, the one to blame first, and one sentence on why.
struct Label {
  std::vector<std::string> rules;
  std::string reason;
};

// One payload that was built to be valid, or to have exactly one fault. No codec has judged it.
struct Sample {
  Label label{};
  bool valid = true;
  Value value{};
  // The payload, where it is not the plain encoding of `value`. Only a decoder can be given that.
  std::optional<Bytes> wire{};
  Limits limits = Value::map();
};

// A vector with everything but its id, input and result.
Vector start_vector(const Layer& layer, Operation operation, const Sample& sample);

// Sets a limit, unless that is its default.
void set_limit(Limits& limits, const LimitSpec& limit, std::size_t amount);

// Gives one fault to `map`, which must have exactly its keys, and returns a phrase for it:
// "lacks the key id". `optional_key` may be there or not, and is left alone.
std::string break_keys(Choices& choices, Value& map, std::string_view optional_key,
                       std::initializer_list<std::string_view> plausible_keys);

}  // namespace wireproof::generators

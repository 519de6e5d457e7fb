#pragma once

#include "fuzzers/generators/sample.h"

// Structure-aware inputs for `vectors generate` and the fuzzers.
namespace wireproof::generators {

// A vector for `layer`, complete but for its id. It is valid or has exactly one fault, and its
// verdict comes from how it was built, so it can test the reference too. Throws Error for a layer
// that has no generator.
Vector generate_vector(Choices& choices, const Layer& layer);

// The rule that describes a valid value of `layer`.
Label label_valid_value(const Layer& layer, const Value& value);
// For an encode vector that has a decoder's rules: adds the rule that binds the encoder, or
// makes a rejection `either` if none does.
void add_encoder_rule(Vector& vector);

}  // namespace wireproof::generators

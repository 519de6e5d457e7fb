#pragma once

#include "fuzzers/generators/sample.h"

namespace wireproof::generators {

// The pi-cbor part of generators.h.
Label label_cbor_item(const Layer& layer, const Value& value);
void add_cbor_encoder_rule(Vector& vector);
Vector generate_cbor_vector(Choices& choices, const Layer& layer);

}  // namespace wireproof::generators

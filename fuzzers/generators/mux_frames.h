#pragma once

#include "fuzzers/generators/sample.h"
#include "harness/core/event.h"

namespace wireproof::generators {

// A valid frame of any type that `from` sends.
Value random_mux_frame(Choices& choices, Side from);

// The part of generators.h for mux-client and mux-host.
Label label_mux_frame(const Layer& layer, const Value& frame);
void free_mux_encoder(Vector& vector);
Vector generate_mux_vector(Choices& choices, const Layer& layer);

}  // namespace wireproof::generators

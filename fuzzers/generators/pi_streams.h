#pragma once

#include <vector>

#include "fuzzers/generators/sample.h"

namespace wireproof::generators {

// Where the chunks of `size` bytes end, in order. The last is `size`, and some may be empty.
std::vector<std::size_t> random_chunk_ends(Choices& choices, std::size_t size);

// The part of generators.h for pi-frame, pi-client and pi-server.
Label label_framed_value(const Layer& layer, const Value& value);
void check_frame_payload(Vector& vector);
void add_message_encoder_rule(Vector& vector);
Vector generate_framed_vector(Choices& choices, const Layer& layer);

}  // namespace wireproof::generators

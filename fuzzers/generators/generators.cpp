#include "fuzzers/generators/generators.h"

#include <fmt/core.h>

#include <array>

#include "fuzzers/generators/mux_frames.h"
#include "fuzzers/generators/pi_cbor.h"
#include "fuzzers/generators/pi_streams.h"

namespace wireproof::generators {
namespace {

struct LayerGenerator {
  std::string_view layer;
  Vector (*generate)(Choices&, const Layer&);
  Label (*label)(const Layer&, const Value&);
  void (*add_encoder_rule)(Vector&);
};

constexpr std::array<LayerGenerator, 6> kLayerGenerators = {{
    {"pi-cbor", generate_cbor_vector, label_cbor_item, add_cbor_encoder_rule},
    {"pi-frame", generate_framed_vector, label_framed_value, check_frame_payload},
    {"pi-client", generate_framed_vector, label_framed_value, add_message_encoder_rule},
    {"pi-server", generate_framed_vector, label_framed_value, add_message_encoder_rule},
    {"mux-client", generate_mux_vector, label_mux_frame, free_mux_encoder},
    {"mux-host", generate_mux_vector, label_mux_frame, free_mux_encoder},
}};

const LayerGenerator& generator_for(const Layer& layer) {
  for (const LayerGenerator& generator : kLayerGenerators) {
    if (generator.layer == layer.name()) return generator;
  }
  throw Error(fmt::format("{} has no generator", layer.name()));
}

}  // namespace

Vector generate_vector(Choices& choices, const Layer& layer) {
  Vector vector = generator_for(layer).generate(choices, layer);
  if (vector.operation == Operation::encode) add_encoder_rule(vector);
  return vector;
}

Label label_valid_value(const Layer& layer, const Value& value) {
  return generator_for(layer).label(layer, value);
}

void add_encoder_rule(Vector& vector) { generator_for(*vector.layer).add_encoder_rule(vector); }

}  // namespace wireproof::generators

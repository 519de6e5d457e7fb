#pragma once

#include <string_view>

#include "harness/core/layer.h"
#include "harness/pi/limits.h"

// CBOR for people to read. Neither function builds a tree.
namespace wireproof::pi {

// Writes valid CBOR as JSON, with byte strings as {"$bytes":HEX}.
void print_cbor(std::string_view bytes, const CborLimits& limits, const Layer::TextSink& write);

// Describes each item before the first fault. `origin` is added to every offset.
void annotate_cbor(std::string_view bytes, const CborLimits& limits, std::size_t origin,
                   const Layer::AnnotationSink& note);

}  // namespace wireproof::pi

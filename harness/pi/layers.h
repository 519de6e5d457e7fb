#pragma once

#include "harness/core/event.h"
#include "harness/core/layer.h"

namespace wireproof::pi {

const Layer& cbor_layer();
const Layer& frame_layer();
const Layer& message_layer(Side from);

}  // namespace wireproof::pi

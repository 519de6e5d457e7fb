#pragma once

#include "fuzzers/inputs/codec_input.h"
#include "fuzzers/native/wireproof/fuzz.h"

namespace wireproof::fuzz {

// The codec of the list that has the input's layer and operation, if any.
const wireproof_codec* native_codec_for(const wireproof_codec* codecs, const CodecInput& input);

// Throws BrokenInvariant if the codec and the reference disagree.
void check_native_codec(const wireproof_codec& codec, CodecInput input);

}  // namespace wireproof::fuzz

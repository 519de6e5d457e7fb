#pragma once

#include <optional>
#include <string_view>

#include "harness/core/error.h"
#include "harness/core/event.h"
#include "harness/pi/limits.h"

// The eight envelopes. `from` is the side that sends the message.
namespace wireproof::pi {

bool is_server_id(std::string_view text);

// Both take a frame's payload. Validation builds nothing.
std::optional<Fault> validate_message(Side from, std::string_view payload,
                                      std::size_t max_frame_length = kMaxFrameLength.standard);
Result<Value> decode_message(Side from, std::string_view payload,
                             std::size_t max_frame_length = kMaxFrameLength.standard);

// Both give a whole frame. The first refuses exactly what the decoder would reject.
Result<Bytes> encode_message(Side from, const Value& message,
                             std::size_t max_frame_length = kMaxFrameLength.standard);
Bytes encode_message_unchecked(const Value& message);

}  // namespace wireproof::pi

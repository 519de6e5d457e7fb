#pragma once

#include <optional>
#include <string_view>

#include "harness/core/error.h"
#include "harness/pi/cbor_item.h"
#include "harness/pi/limits.h"

namespace wireproof::pi {

// Builds nothing.
std::optional<Fault> validate_cbor(std::string_view bytes, const CborLimits& limits = {});
// A float64 that holds an integer comes back as that integer.
Result<Value> decode_cbor(std::string_view bytes, const CborLimits& limits = {});
// Refuses exactly what the decoder would reject.
Result<Bytes> encode_cbor(const Value& value, const CborLimits& limits = {});

// Appends the shortest encoding of any value, valid or not.
void append_cbor(Bytes& out, const Value& value);
// Appends a head whose argument takes at least `width` bytes (0, 1, 2, 4 or 8) after the first.
void append_cbor_head(Bytes& out, Major major, std::uint64_t argument, std::size_t width = 0);

}  // namespace wireproof::pi

#pragma once

#include <string>
#include <string_view>

#include "harness/core/layer.h"

// The lines of the adapter protocol, for both of its ends. docs/adapters.md describes them.
namespace wireproof {

constexpr std::int64_t kAdapterProtocol = 1;
constexpr std::string_view kCborValues = "cbor-values";

// One line, with its newline. Fields named "value" or "items" are written in the exact notation,
// and those of the "steps" too. With a carrier, such values travel as {"$cbor":HEX}.
std::string write_adapter_line(const Value& fields, const Layer* carrier = nullptr);

// The inverse. Unlike the vector notation it has no recipes, so a line costs no more than its
// length. Throws Error unless the line is a JSON object with a valid notation.
Value read_adapter_line(std::string_view line);

}  // namespace wireproof

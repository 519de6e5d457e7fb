#include "harness/vectors/fingerprint.h"

#include <fmt/core.h>

#include "harness/core/json.h"

namespace wireproof {

// FNV-1a.
std::uint64_t fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

std::uint64_t fingerprint_of_input(const Vector& vector) {
  std::string input = fmt::format("{}.{}{}", vector.layer->name(), name_of(vector.operation),
                                  to_json(vector.limits));
  for (const Step& step : vector.steps) {
    input += step.chunk ? fmt::format("{},", step.chunk->size()) : "end,";
  }
  input += vector.operation == Operation::encode ? to_json(*vector.value) : vector.wire_bytes();
  return fingerprint(input);
}

}  // namespace wireproof

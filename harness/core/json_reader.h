#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <string_view>

#include "harness/core/json.h"

// The reader behind parse_json, for a protocol that has rules of its own about JSON.
namespace wireproof {

struct JsonDocument {
  Value value{};
  // Where the first negative zero is, and the first number that became infinite.
  std::optional<std::size_t> negative_zero{};
  std::optional<std::size_t> overflow{};
};

struct JsonProblem {
  // The last two are JSON by its grammar, but more than this reader takes.
  enum class Kind : std::uint8_t { malformed, lone_surrogate, too_deep };

  Kind kind = Kind::malformed;
  std::size_t offset = 0;
  std::string_view message{};  // always a literal
};

struct JsonDepths {
  std::size_t most = kMaxValueDepth;
  // Containers at this depth are checked, but left empty.
  std::size_t kept = SIZE_MAX;
};

std::expected<JsonDocument, JsonProblem> read_json(std::string_view text, JsonDepths depths = {});

}  // namespace wireproof

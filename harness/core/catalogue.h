#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace wireproof {

enum class Level : std::uint8_t { must, should, either };

std::string_view name_of(Level level);

struct Rule {
  std::string id;
  Level level = Level::must;
  std::string statement;
};

// The rules of vectors/*/rules.jsonl, in their order there.
std::span<const Rule> all_rules();
// Null if there is none.
const Rule* find_rule(std::string_view id);
// Throws Error if there is none.
void check_rule_id(std::string_view id);
// Whether breaking the rule only gives a warning.
bool is_advisory(std::string_view id);

}  // namespace wireproof

#include "harness/script/pattern.h"

#include <algorithm>

#include "harness/core/json.h"

namespace wireproof {
namespace {

bool is_optional(const Pattern& pattern) {
  return pattern.kind == Pattern::Kind::call && pattern.name == "optional";
}

bool call_matches(const Pattern& call, const Value& value, Value::Map& captures) {
  const auto holds = [&](const Pattern& child) { return matches(child, value, captures); };
  if (call.name == "either") return std::ranges::any_of(call.children, holds);
  if (call.name == "not") return std::ranges::none_of(call.children, holds);
  return std::ranges::all_of(call.children, holds);
}

bool map_matches(const Pattern& map, const Value& value, Value::Map& captures) {
  std::size_t found = 0;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const Value* member = value.find(map.keys[i]);
    if (member == nullptr ? !is_optional(map.children[i])
                          : !matches(map.children[i], *member, captures)) {
      return false;
    }
    found += member != nullptr ? 1 : 0;
  }
  return value.is_map() && (map.allows_more_keys || found == value.entries().size());
}

bool matches_leaving_captures(const Pattern& pattern, const Value& value, Value::Map& captures) {
  switch (pattern.kind) {
    case Pattern::Kind::anything:
      return true;
    case Pattern::Kind::capture:
      captures.push_back({pattern.name, value});
      return true;
    case Pattern::Kind::call:
      return call_matches(pattern, value, captures);
    case Pattern::Kind::map:
      return map_matches(pattern, value, captures);
    case Pattern::Kind::array:
      return value.is_array() && std::ranges::equal(pattern.children, value.items(),
                                                    [&](const Pattern& child, const Value& item) {
                                                      return matches(child, item, captures);
                                                    });
    default:
      return pattern.value == value;
  }
}

std::string describe_children(const Pattern& pattern) {
  std::string text;
  for (std::size_t i = 0; i < pattern.children.size(); ++i) {
    if (i > 0) text += ',';
    if (i < pattern.keys.size()) text += preview(pattern.keys[i]) + ':';
    text += describe(pattern.children[i]);
  }
  if (pattern.allows_more_keys) text += text.empty() ? "..." : ",...";
  return text;
}

}  // namespace

bool matches(const Pattern& pattern, const Value& value, Value::Map& captures) {
  const std::size_t before = captures.size();
  if (matches_leaving_captures(pattern, value, captures)) return true;
  captures.resize(before);
  return false;
}

Value known_parts(const Pattern& pattern) {
  if (pattern.kind == Pattern::Kind::map) {
    Value::Map entries;
    for (std::size_t i = 0; i < pattern.keys.size(); ++i) {
      entries.push_back({pattern.keys[i], known_parts(pattern.children[i])});
    }
    return entries;
  }
  if (pattern.kind != Pattern::Kind::call) return pattern.value;
  if (pattern.name == "both") {
    for (const Pattern& child : pattern.children) {
      if (Value known = known_parts(child); !known.is_null()) return known;
    }
  }
  if (pattern.name != "either" || pattern.children.empty()) return {};
  // Of alternatives, only what they all agree on is known.
  Value common = known_parts(pattern.children[0]);
  for (const Pattern& child : pattern.children) {
    const Value other = known_parts(child);
    if (!common.is_map()) return {};
    for (auto& [key, member] : common.edit_entries()) {
      if (member != other[key]) member = nullptr;
    }
  }
  return common;
}

std::string describe(const Pattern& pattern) {
  switch (pattern.kind) {
    case Pattern::Kind::anything:
    case Pattern::Kind::capture:
      return "_";
    case Pattern::Kind::call:
      return "$" + pattern.name + "(" + describe_children(pattern) + ")";
    case Pattern::Kind::array:
      return "[" + describe_children(pattern) + "]";
    case Pattern::Kind::map:
      return "{" + describe_children(pattern) + "}";
    default:
      return preview(pattern.value);
  }
}

}  // namespace wireproof

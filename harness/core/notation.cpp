#include "harness/core/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "harness/core/error.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::array<std::string_view, 7> kNotationTags = {"$bytes",  "$text", "$float", "$map",
                                                           "$repeat", "$keys", "$nest"};
constexpr std::size_t kMaxCounterDigits = 20;

std::size_t count_at(const Value& recipe, std::string_view key) {
  const std::int64_t count = recipe.integer_or(key, -1);
  if (count < 0) throw Error(fmt::format("\"{}\" must be a count in {}", key, preview(recipe, 80)));
  return static_cast<std::size_t>(count);
}

const Value& part_at(const Value& recipe, std::string_view key) {
  if (!recipe.has(key))
    throw Error(fmt::format("\"{}\" is missing in {}", key, preview(recipe, 80)));
  return recipe[key];
}

std::string counter_text(std::size_t turn, std::size_t digits) {
  std::string text = std::to_string(turn);
  if (text.size() > digits || digits > kMaxCounterDigits) {
    throw Error(fmt::format("cannot write {} in {}", turn, counted(digits, "digit")));
  }
  return text.insert(0, digits - text.size(), '0');
}

// Expands recipes against one budget, so that no nesting of them can exhaust time or memory.
class Expander {
 public:
  Bytes bytes(const Value& recipe) {
    Bytes out;
    append(out, recipe, std::nullopt);
    return out;
  }

  Value value(const Value& json, std::size_t depth) {
    spend(1, json.text().size());
    if (depth > kMaxValueDepth) throw Error(fmt::format("a value is over {} deep", kMaxValueDepth));
    if (json.is_array()) {
      Value::Array items;
      items.reserve(json.items().size());
      for (const Value& item : json.items()) items.push_back(value(item, depth + 1));
      return items;
    }
    if (!json.is_map()) return json;
    for (const auto& [key, argument] : json.entries()) {
      if (is_notation_tag(key)) return tagged(key, json, depth);
    }
    Value::Map entries;
    entries.reserve(json.entries().size());
    for (const auto& [key, member] : json.entries()) {
      spend(0, key.size());
      entries.push_back({key, value(member, depth + 1)});
    }
    return entries;
  }

 private:
  void spend(std::size_t parts, std::size_t bytes, std::size_t times = 1) {
    if (times == 0) return;
    if (parts > parts_left_ / times || bytes > bytes_left_ / times) {
      throw Error(fmt::format("a recipe expands past {} MiB or {} parts", max_recipe_bytes >> 20U,
                              max_recipe_parts));
    }
    parts_left_ -= parts * times;
    bytes_left_ -= bytes * times;
  }

  // Returns whether the bytes depend on the turn.
  bool append(Bytes& out, const Value& recipe, std::optional<std::size_t> turn) {
    spend(1, 0);
    if (recipe.is_array()) {
      bool counts = false;
      for (const Value& part : recipe.items()) counts |= append(out, part, turn);
      return counts;
    }
    if (recipe.has("repeat")) {
      append_repeated(out, part_at(recipe, "of"), count_at(recipe, "repeat"));
      return false;
    }
    const bool counts = recipe.has("counter") && turn.has_value();
    if (!counts && !recipe.is_text() && !recipe["text"].is_text()) {
      throw Error(fmt::format("{} is not hex or a recipe for bytes", preview(recipe, 80)));
    }
    const Bytes piece = counts             ? counter_text(*turn, count_at(recipe, "counter"))
                        : recipe.is_text() ? from_hex(recipe.text())
                                           : recipe["text"].text();
    spend(0, std::max(piece.size(), recipe.text().size() / 3));
    out += piece;
    return counts;
  }

  void append_repeated(Bytes& out, const Value& part, std::size_t times) {
    if (times == 0) return;
    const std::size_t start = out.size();
    if (append(out, part, 0)) {
      for (std::size_t turn = 1; turn < times; ++turn) append(out, part, turn);
      return;
    }
    spend(0, out.size() - start, times - 1);
    const std::size_t total = (out.size() - start) * times;
    out.reserve(start + total);
    while (out.size() - start < total) out.append(out, start, total - (out.size() - start));
  }

  Value tagged(std::string_view tag, const Value& json, std::size_t depth) {
    if (tag == "$bytes") return Value::of_bytes(bytes(json[tag]));
    if (tag == "$text") return bytes(json[tag]);
    if (tag == "$float") return real(bytes(json[tag]));
    if (tag == "$map") return pairs(json[tag], depth);
    if (tag == "$nest") return nested(json, depth);
    const std::size_t count = count_at(json, tag);
    const Value element = value(part_at(json, "of"), depth + 1);
    const ValueExtent extent = measure(element);
    spend(extent.parts, extent.string_bytes, count);
    if (tag == "$repeat") return Value::Array(count, element);
    const std::size_t digits = count_at(json, "digits");
    Value::Map entries;
    entries.reserve(count);
    for (std::size_t i = 0; i < count; ++i) entries.push_back({counter_text(i, digits), element});
    return entries;
  }

  static Value real(std::string_view big_endian) {
    if (big_endian.size() != sizeof(double)) throw Error("\"$float\" needs 16 hex digits");
    std::uint64_t bits = 0;
    for (const char byte : big_endian) bits = bits << 8U | static_cast<std::uint8_t>(byte);
    return std::bit_cast<double>(bits);
  }

  Value pairs(const Value& list, std::size_t depth) {
    constexpr const char* kShape = "\"$map\" needs an array of [text, value] pairs";
    if (!list.is_array()) throw Error(kShape);
    Value::Map entries;
    entries.reserve(list.items().size());
    for (const Value& pair : list.items()) {
      const Value key = value(pair.at(0), depth + 1);
      if (pair.items().size() != 2 || !key.is_text()) throw Error(kShape);
      entries.push_back({key.text(), value(pair.at(1), depth + 1)});
    }
    return entries;
  }

  Value nested(const Value& json, std::size_t depth) {
    const std::size_t levels = count_at(json, "$nest");
    spend(1, json["key"].text().size(), levels);
    Value inner = value(part_at(json, "in"), depth + levels);
    for (std::size_t i = 0; i < levels; ++i) {
      Value outer;
      if (json.has("key")) {
        outer.set(json["key"].text(), std::move(inner));
      } else {
        outer.edit_items().push_back(std::move(inner));
      }
      inner = std::move(outer);
    }
    return inner;
  }

  std::size_t parts_left_ = max_recipe_parts;
  std::size_t bytes_left_ = max_recipe_bytes;
};

}  // namespace

bool mentions_notation_tag(std::string_view bytes) {
  return std::ranges::any_of(kNotationTags,
                             [&](std::string_view tag) { return bytes.contains(tag); });
}

bool is_notation_tag(std::string_view key) {
  return key.starts_with('$') && std::ranges::find(kNotationTags, key) != kNotationTags.end();
}

Bytes read_bytes(const Value& recipe) { return Expander().bytes(recipe); }

Value read_notation(const Value& json) { return Expander().value(json, 0); }

Value write_notation(const Value& value) { return parse_json(to_json(value)); }

}  // namespace wireproof

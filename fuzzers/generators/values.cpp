#include "fuzzers/generators/values.h"

#include <array>
#include <bit>
#include <cmath>

#include "harness/pi/limits.h"

namespace wireproof::generators {
namespace {

constexpr std::size_t kLongestString = 70'000;
constexpr std::size_t kLongestContainer = 600;
// After this many units a string repeats itself, which spares a fuzzer's input.
constexpr std::size_t kFreshUnits = 37;

constexpr std::array<char32_t, 18> kAwkwardCodePoints = {
    0,      '\n',   '"',    '\\',   0x7f,   0x80,   0x301,  0x7ff,   0x800,
    0x2028, 0xd7ff, 0xe000, 0xfeff, 0xfffd, 0xfffe, 0xffff, 0x10000, 0x10ffff};

constexpr std::array<std::string_view, 12> kAwkwardNames = {
    "__proto__", "constructor", "toString", "toJSON", "0",    "1",
    "01",        "4294967295",  "$bytes",   "type",   "Type", " "};

char32_t random_code_point(Choices& choices) {
  switch (choices.below(6)) {
    case 0:
      return choices.between(' ', '~');
    case 1:
      return choices.below(0x800);
    case 2:
      return choices.between(0x800, 0xd7ff);
    case 3:
      return choices.between(0xe000, 0xffff);
    case 4:
      return choices.between(0x10000, 0x10ffff);
    default:
      return choices.pick(kAwkwardCodePoints);
  }
}

std::string text_of_length(Choices& choices, std::size_t least_bytes) {
  const bool is_word = !choices.one_in(2);
  std::string text;
  for (std::size_t i = 0; i < kFreshUnits && text.size() < least_bytes; ++i) {
    append_utf8(text, is_word ? choices.between('a', 'z') : random_code_point(choices));
  }
  const std::string unit = text;
  while (text.size() + unit.size() <= least_bytes && !unit.empty()) text += unit;
  text.resize(std::max(text.size(), least_bytes), '.');
  return text;
}

std::size_t random_string_length(Choices& choices) {
  if (choices.one_in(200)) return choices.size(choices.within_room(kLongestString));
  return choices.one_in(8) ? choices.size(choices.within_room(300)) : choices.below(26);
}

Value random_number(Choices& choices, const ValueOptions& options) {
  if (!choices.one_in(3)) return random_integer(choices);
  if (!choices.one_in(4)) return random_fraction(choices);
  if (options.negative_zero && choices.one_in(3)) return -0.0;
  return static_cast<double>(random_integer(choices));
}

Value random_scalar(Choices& choices, const ValueOptions& options) {
  switch (choices.below(options.byte_strings ? 7 : 6)) {
    case 0:
      return nullptr;
    case 1:
      return choices.one_in(2);
    case 2:
    case 3:
      return random_number(choices, options);
    case 4:
    case 5:
      return random_text(choices);
    default:
      return Value::of_bytes(random_bytes(choices));
  }
}

// Long but cheap: its parts are all made from one scalar.
Value random_long_container(Choices& choices) {
  const std::size_t length = choices.size(choices.within_room(kLongestContainer));
  const Value part = choices.one_in(2) ? Value(choices.below(24)) : Value();
  if (!choices.one_in(2)) return Value::Array(length, part);
  const std::string prefix = text_of_length(choices, choices.below(2));
  Value::Map entries;
  for (std::size_t i = 0; i < length; ++i) entries.push_back({prefix + std::to_string(i), part});
  return entries;
}

// `budget` bounds the parts of the whole value.
Value random_tree(Choices& choices, const ValueOptions& options, std::size_t depth,
                  std::size_t& budget) {
  if (depth == options.most_depth || choices.below(depth + 3) < depth + 1) {
    return random_scalar(choices, options);
  }
  if (choices.one_in(25)) return random_long_container(choices);
  const bool is_map = choices.one_in(2);
  Value container = is_map ? Value::map() : Value::array();
  for (std::size_t left = choices.size(depth == 0 ? 26 : 6); left > 0 && budget > 0; --left) {
    --budget;
    Value part = random_tree(choices, options, depth + 1, budget);
    if (is_map) {
      container.set(random_new_key(choices, container), std::move(part));
    } else {
      container.edit_items().push_back(std::move(part));
    }
  }
  return container;
}

}  // namespace

void append_utf8(std::string& out, char32_t code_point) {
  constexpr std::array<std::uint8_t, 4> kLeads = {0x00, 0xc0, 0xe0, 0xf0};
  unsigned left = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out += static_cast<char>(kLeads.at(left) | code_point >> (6 * left));
  while (left-- > 0) out += static_cast<char>(0x80U | (code_point >> (6 * left) & 0x3fU));
}

Bytes random_bytes(Choices& choices) {
  Bytes bytes(random_string_length(choices), '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = i < kFreshUnits ? static_cast<char>(choices.bits(8)) : bytes[i - kFreshUnits];
  }
  return bytes;
}

std::string random_text(Choices& choices) {
  return text_of_length(choices, random_string_length(choices));
}

std::string random_name(Choices& choices) {
  if (choices.one_in(8)) return std::string(choices.pick(kAwkwardNames));
  return text_of_length(choices, 1 + choices.size(25));
}

std::string random_new_key(Choices& choices, const Value& map) {
  std::string key = choices.one_in(16) ? "" : random_name(choices);
  // Keys that nearly collide.
  if (!map.entries().empty() && choices.one_in(8)) key = choices.pick(map.entries()).key;
  while (map.has(key)) append_utf8(key, choices.pick(kAwkwardCodePoints));
  return key;
}

std::int64_t random_integer(Choices& choices) {
  constexpr std::int64_t kMost = pi::kMaxSafeInteger;
  const auto magnitude =
      static_cast<std::int64_t>(choices.one_in(16) ? kMost - choices.below(2)
                                                   : choices.size(choices.one_in(2) ? kMost : 300));
  return choices.one_in(3) ? -magnitude : magnitude;
}

double random_fraction(Choices& choices) {
  constexpr std::uint64_t kWholeExponent = 1023 + 52;  // from here on no double has a fraction
  double real = 0;
  if (choices.one_in(2)) {
    const std::uint64_t exponent = kWholeExponent - 1 - choices.size(kWholeExponent - 1);
    real = std::bit_cast<double>(exponent << 52U | choices.bits(52));
  } else {
    real = static_cast<double>(choices.size(100'000));
    real /= choices.among({2.0, 10.0, 1024.0, 1000.0});
  }
  if (real == std::trunc(real)) real += 0.5;
  return choices.one_in(3) ? -real : real;
}

Value random_value(Choices& choices, const ValueOptions& options) {
  std::size_t budget = choices.within_room(40);
  return random_tree(choices, options, 0, budget);
}

Value random_other_kind(Choices& choices, const Value& other, const ValueOptions& options) {
  Value::Array kinds = {Value(), choices.one_in(2), choices.below(10), random_name(choices)};
  kinds.push_back(measure(other).depth <= 2 && choices.one_in(2) ? Value(Value::Array(1, other))
                                                                 : Value::array());
  kinds.push_back(Value::map());
  if (options.byte_strings) kinds.push_back(Value::of_bytes(other.text()));
  std::erase_if(kinds,
                [&](const Value& kind) { return describe_kind(kind) == describe_kind(other); });
  return choices.pick(kinds);
}

Value& random_part(Choices& choices, Value& root) {
  if ((root.items().empty() && root.entries().empty()) || choices.one_in(5)) return root;
  return random_part(choices, root.is_array() ? choices.pick(root.edit_items())
                                              : choices.pick(root.edit_entries()).value);
}

Value nest_randomly(Choices& choices, Value inner, std::size_t levels) {
  const std::uint64_t map_levels = choices.one_in(2) ? choices.bits(16) : 0;
  for (std::size_t level = 0; level < levels; ++level) {
    Value outer;
    if ((map_levels >> (level % 16) & 1U) != 0) {
      outer.set("a", std::move(inner));
    } else {
      outer.edit_items().push_back(std::move(inner));
    }
    inner = std::move(outer);
  }
  return inner;
}

void shuffle_keys(Choices& choices, Value& value) {
  if (!value.is_map()) return;
  Value::Map& entries = value.edit_entries();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::swap(entries[i], entries[choices.between(i, entries.size() - 1)]);
    shuffle_keys(choices, entries[i].value);
  }
}

std::string_view describe_kind(const Value& value) {
  constexpr std::array<std::string_view, 8> kKinds = {
      "null", "a boolean", "a number", "a number", "text", "a byte string", "an array", "a map"};
  return kKinds.at(static_cast<std::size_t>(value.kind()));
}

}  // namespace wireproof::generators

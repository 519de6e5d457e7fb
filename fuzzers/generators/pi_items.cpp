#include "fuzzers/generators/pi_items.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

#include "fuzzers/generators/values.h"
#include "harness/core/text.h"
#include "harness/pi/cbor.h"

namespace wireproof::generators {
namespace {

using pi::Major;

// Encodes a value with any head widths, and with other bytes in place of one of its parts.
struct LooseWriter {
  Choices* widths = nullptr;  // null for the shortest heads
  const Value* replaced = nullptr;
  std::string_view replacement{};
  Bytes out{};

  void head(Major major, std::uint64_t argument) {
    const std::size_t width = widths != nullptr ? widths->among({1, 0, 0, 2, 4, 8}) : 0;
    pi::append_cbor_head(out, major, argument, width);
  }

  void string(Major major, std::string_view data) {
    head(major, data.size());
    out += data;
  }

  void write(const Value& value) {
    if (&value == replaced) {
      out += replacement;
    } else if (value.is_integer()) {
      const auto bits = static_cast<std::uint64_t>(value.integer());
      value.integer() < 0 ? head(Major::negative, ~bits) : head(Major::positive, bits);
    } else if (value.is_number()) {
      // Even a whole one stays a float.
      pi::append_cbor_head(out, Major::simple, std::bit_cast<std::uint64_t>(value.number()), 8);
    } else if (value.is_text()) {
      string(Major::text, value.text());
    } else if (value.is_bytes()) {
      string(Major::bytes, value.bytes());
    } else if (value.is_array()) {
      head(Major::array, value.items().size());
      for (const Value& item : value.items()) write(item);
    } else if (value.is_map()) {
      head(Major::map, value.entries().size());
      for (const auto& [key, member] : value.entries()) {
        string(Major::text, key);
        write(member);
      }
    } else {
      pi::append_cbor(out, value);
    }
  }
};

// An item that breaks one rule wherever it stands.
struct BadItem {
  std::string_view rule;
  std::string what;
  Bytes wire{};
  Value number{};  // in place of `wire`, where an encoder could be given the item
};

Bytes head_bytes(Major major, std::uint64_t argument, std::size_t width = 0) {
  Bytes bytes;
  pi::append_cbor_head(bytes, major, argument, width);
  return bytes;
}

Bytes item_bytes(const Value& value) {
  Bytes bytes;
  pi::append_cbor(bytes, value);
  return bytes;
}

Bytes initial_byte(Major major, std::uint64_t info) {
  return {static_cast<char>(static_cast<unsigned>(major) << 5U | info)};
}

Bytes small_item(Choices& choices) { return item_bytes(random_value(choices, {.most_depth = 0})); }

BadItem indefinite_item(Choices& choices) {
  const Major major = choices.among({Major::array, Major::map, Major::text, Major::bytes});
  Bytes wire = initial_byte(major, pi::kIndefinite);
  for (std::size_t left = choices.below(4); left > 0; --left) {
    const std::string name = std::to_string(left);
    if (major != Major::array)
      wire += item_bytes(major == Major::bytes ? Value::of_bytes(name) : name);
    if (major == Major::array || major == Major::map) wire += small_item(choices);
  }
  return {"pi.cbor.definite", "an item of indefinite length", wire + '\xff'};
}

BadItem reserved_item(Choices& choices) {
  if (choices.one_in(4)) return {"pi.cbor.definite", "a break byte", "\xff"};
  const auto major = static_cast<Major>(choices.below(6));
  const std::uint64_t info = choices.between(28, 30);
  return {"pi.cbor.definite", fmt::format("the reserved additional information {}", info),
          initial_byte(major, info)};
}

BadItem tagged_item(Choices& choices) {
  const std::uint64_t tag = choices.one_in(4) ? choices.size(UINT64_MAX)
                                              : choices.among({0, 1, 2, 3, 24, 32, 258, 55799});
  return {"pi.cbor.no-tags", fmt::format("tag {}", tag),
          head_bytes(Major::tag, tag) + small_item(choices)};
}

BadItem simple_item(Choices& choices) {
  constexpr std::string_view kRule = "pi.cbor.simple";
  switch (choices.below(5)) {
    case 0:
      return {kRule, "undefined", "\xf7"};
    case 1:
      return {kRule, "an unassigned simple value", head_bytes(Major::simple, choices.below(20))};
    case 2:
      return {kRule, "a two-byte simple value", head_bytes(Major::simple, choices.bits(8), 1)};
    case 3:  // With the top bit of the exponent clear, the number is finite and safe.
      return {kRule, "a 16-bit float", head_bytes(Major::simple, choices.bits(16) & 0xbfffU, 2)};
    default:
      return {kRule, "a 32-bit float",
              head_bytes(Major::simple, choices.bits(32) & 0xbfffffffU, 4)};
  }
}

double real_with_exponent(Choices& choices, std::uint64_t exponent) {
  const std::uint64_t sign = choices.bits(1);
  return std::bit_cast<double>(sign << 63U | exponent << 52U | choices.size((1ULL << 52U) - 1));
}

BadItem unsafe_item(Choices& choices) {
  constexpr std::string_view kRule = "pi.cbor.safe-integer";
  constexpr std::uint64_t kFirstUnsafe = pi::kMaxSafeInteger + 1;
  constexpr std::uint64_t kFirstUnsafeExponent = 1023 + 53;
  if (choices.one_in(3)) {
    const std::uint64_t exponent = kFirstUnsafeExponent + choices.size(2046 - kFirstUnsafeExponent);
    return {
        kRule, "a whole float outside the safe range", {}, real_with_exponent(choices, exponent)};
  }
  const bool negative = choices.one_in(2);
  if (choices.one_in(4)) {
    return {kRule, "an integer that does not fit 64 signed bits",
            head_bytes(negative ? Major::negative : Major::positive, ~choices.size(INT64_MAX))};
  }
  const auto magnitude = static_cast<std::int64_t>(
      kFirstUnsafe + choices.size(choices.one_in(2) ? INT64_MAX - kFirstUnsafe : 2));
  return {kRule, "an integer outside the safe range", {}, negative ? -magnitude : magnitude};
}

BadItem not_finite_item(Choices& choices) {
  const double real =
      choices.one_in(2) ? real_with_exponent(choices, 2047) : choices.among({HUGE_VAL, -HUGE_VAL});
  return {"pi.cbor.finite", std::isnan(real) ? "NaN" : "an infinity", {}, real};
}

// What comes after it must not start with a continuation byte.
Bytes bad_utf8_sequence(Choices& choices) {
  Bytes bytes;
  switch (choices.below(5)) {
    case 0:  // A byte that starts nothing.
      return {static_cast<char>(choices.one_in(2) ? choices.between(0x80, 0xc1)
                                                  : choices.between(0xf5, 0xff))};
    case 1:  // Cut short.
      append_utf8(bytes, choices.among({0xe9, 0x20ac, 0x1f600}));
      return bytes.substr(0, choices.between(1, bytes.size() - 1));
    case 2:
      append_utf8(bytes, choices.between(0xd800, 0xdfff));
      return bytes;
    case 3:
      append_utf8(bytes, 0x110000 + choices.size(0xeffff));
      return bytes;
    default:  // Overlong.
      bytes = from_hex(choices.among({"c0", "c1", "e080", "e09f", "f08080", "f08fbf"}));
      return bytes + static_cast<char>(choices.between(0x80, 0xbf));
  }
}

BadItem bad_text_item(Choices& choices) {
  Bytes text = random_text(choices);
  text += bad_utf8_sequence(choices);
  if (choices.one_in(2)) text += random_text(choices);
  const Bytes item = head_bytes(Major::text, text.size()) + text;
  if (!choices.one_in(4)) return {"pi.cbor.utf8", "text that is not UTF-8", item};
  return {"pi.cbor.utf8", "a key that is not UTF-8", "\xa1" + item + small_item(choices)};
}

BadItem bad_map_item(Choices& choices) {
  Value others;
  for (std::size_t left = 1 + choices.size(40); left > 0; --left) {
    others.set(random_new_key(choices, others), nullptr);
  }
  std::vector<Bytes> keys;
  for (const Value::Entry& entry : others.entries()) keys.push_back(item_bytes(entry.key));
  const Value twin = choices.pick(others.entries()).key;
  const bool repeats = !choices.one_in(3);
  const Bytes bad = repeats ? write_long_heads(choices, twin)
                            : item_bytes(random_other_kind(choices, twin, {.byte_strings = true}));
  keys.push_back(bad);
  std::swap(keys.back(), choices.pick(keys));
  Bytes wire = head_bytes(Major::map, keys.size());
  for (const Bytes& key : keys) wire += key + choices.among({'\x01', '\xf6'});
  return {"pi.cbor.map-keys", repeats ? "a map that repeats a key" : "a key that is not text",
          wire};
}

constexpr std::array kBadItems = {indefinite_item, reserved_item,   tagged_item,   simple_item,
                                  unsafe_item,     not_finite_item, bad_text_item, bad_map_item};

void break_item_boundary(Choices& choices, Sample& sample) {
  Bytes& wire = sample.wire.emplace(item_bytes(sample.value));
  const std::size_t whole = wire.size();
  if (choices.one_in(3)) {
    wire += choices.one_in(2) ? small_item(choices) : Bytes(1, static_cast<char>(choices.bits(8)));
    sample.label.reason =
        fmt::format("The CBOR goes on after its item of {}.", counted(whole, "byte"));
  } else {
    wire.resize(choices.one_in(2) ? choices.below(whole) : whole - 1);
    sample.label.reason =
        fmt::format("The CBOR ends after {} of its {}.", wire.size(), counted(whole, "byte"));
  }
  sample.label.rules = {"pi.cbor.single-item"};
}

}  // namespace

Bytes write_long_heads(Choices& choices, const Value& value) {
  LooseWriter writer{.widths = &choices};
  writer.write(value);
  return std::move(writer.out);
}

void break_cbor(Choices& choices, Sample& sample, Value& region) {
  sample.valid = false;
  if (choices.one_in(6)) {
    break_item_boundary(choices, sample);
    return;
  }
  const BadItem item = choices.pick(kBadItems)(choices);
  sample.label = {{std::string(item.rule)}, fmt::format("The value holds {}.", item.what)};
  Value& place = random_part(choices, region);
  if (item.number.is_number()) {
    place = item.number;
    return;
  }
  LooseWriter writer{.replaced = &place, .replacement = item.wire};
  writer.write(sample.value);
  sample.wire = std::move(writer.out);
}

}  // namespace wireproof::generators

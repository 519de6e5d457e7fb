#include "fuzzers/inputs/item_parts.h"

#include <cmath>

#include "fuzzers/generators/values.h"

namespace wireproof::fuzz {
namespace {

using pi::Major;

constexpr char32_t kCodePoints = 0x110000;
constexpr std::size_t kSweepBytes = 16'000;
constexpr std::size_t kSweepParts = 1500;

Item sweep_strings(Choices& choices) {
  Item row{choices.one_in(4) ? Major::map : Major::array};
  const Major major = row.is_map() || !choices.one_in(3) ? Major::text : Major::bytes;
  Bytes unit = choices.one_in(3) ? "" : "abcdefghijklmnopqrstuvw";
  if (unit.empty()) append_character(unit, any_character(choices));
  for_each_swept_size(choices, 2, [&](std::size_t size) {
    row.parts.push_back({.major = major, .bytes = filled_with(unit, size)});
    if (row.is_map()) row.parts.emplace_back();
  });
  return row;
}

Item sweep_containers(Choices& choices) {
  Item row{Major::array};
  Item container{choices.among({Major::array, Major::map})};
  std::size_t count = random_amount(choices, 1200);
  for (std::size_t parts = 0; parts < choices.within_room(kSweepParts);
       parts += container.parts.size(), ++count) {
    for (std::size_t i = container.parts.size() / container.stride(); i < count; ++i) {
      if (container.is_map()) container.parts.push_back(text_item("k" + std::to_string(i)));
      container.parts.push_back(item_of(i % 24));
    }
    row.parts.push_back(container);
  }
  return row;
}

Item sweep_characters(Choices& choices) {
  constexpr char32_t kPlane = 0x10000;
  constexpr char32_t kRun = 4096;
  // Most characters that mean something are in four planes.
  const char32_t plane = choices.one_in(2) ? choices.among({0, 0, 1, 2, 14}) : choices.below(17);
  const char32_t first = (plane * kPlane) + (kRun * choices.below(kPlane / kRun));
  Item text{Major::text};
  for (char32_t i = 0; i < choices.within_room(kRun); ++i) append_character(text.bytes, first + i);
  return text;
}

Item sweep_numbers(Choices& choices) {
  Item row{Major::array};
  const std::size_t style = choices.below(10);
  const Major sign = choices.among({Major::positive, Major::negative});
  const std::uint64_t first = choices.below(70'000);
  for (std::size_t i = 0; i < choices.within_room(kSweepParts) / 4; ++i) {
    row.parts.push_back(style < 7 ? any_number(choices, style) : Item{sign, 0, first + i});
  }
  return row;
}

}  // namespace

Item text_item(Bytes bytes) { return {.major = Major::text, .bytes = std::move(bytes)}; }

void append_character(Bytes& text, char32_t code_point) {
  const bool is_surrogate = code_point >= 0xd800 && code_point < 0xe000;
  generators::append_utf8(text, is_surrogate ? code_point - 0x800 : code_point % kCodePoints);
}

char32_t any_character(Choices& choices) {
  return choices.below(choices.among<char32_t>({0x80, 0x800, 0x10000, kCodePoints}));
}

Item any_number(Choices& choices, std::size_t style) {
  const auto signed_item = [&](auto number) {
    return item_of(choices.one_in(2) ? -number : number);
  };
  const auto bits = static_cast<unsigned>(choices.between(1, 53));
  const auto whole = static_cast<std::int64_t>(choices.bits(bits));
  switch (style % 7) {
    case 0:
      return signed_item(whole);
    case 1:
      return signed_item(static_cast<double>(whole));
    case 2:  // runs of zero and one bits
      return signed_item(static_cast<std::int64_t>(choices.one_in(2)
                                                       ? whole & -(1LL << choices.below(bits))
                                                       : whole | (1LL << choices.below(bits)) - 1));
    case 3:  // every exponent, and mantissas of every length
      return signed_item(
          std::ldexp(static_cast<double>(whole), -static_cast<int>(choices.below(1100))));
    case 4:
      return signed_item((static_cast<std::int64_t>(std::pow(10, choices.below(15))) *
                          choices.among({1, 2, 5, 9})) +
                         choices.among({0, 1, -1}));
    case 5:
      return signed_item(static_cast<std::int64_t>(random_amount(choices, 1U << 24U)));
    default:
      return item_of(generators::random_fraction(choices));
  }
}

Item any_scalar(Choices& choices, std::size_t style) {
  if (style < 7) return any_number(choices, style);
  if (style == 7) return item_of(generators::random_name(choices));
  return item_of(generators::random_value(choices, {.most_depth = style % 2}));
}

Bytes filled_with(std::string_view unit, std::size_t length) {
  // Padding in front moves the characters across every boundary.
  Bytes bytes(length % unit.size(), 'x');
  while (bytes.size() < length) bytes += unit;
  return bytes;
}

Item random_sweep(Choices& choices) {
  return choices.among(
      {sweep_strings, sweep_strings, sweep_containers, sweep_characters, sweep_numbers})(choices);
}

void for_each_swept_size(Choices& choices, std::size_t overhead,
                         const std::function<void(std::size_t)>& visit) {
  std::size_t size = choices.below(choices.within_room(choices.among({20, 400, 1200, 1200, 5000})));
  for (std::size_t used = 0; used < choices.within_room(kSweepBytes); used += size++ + overhead)
    visit(size);
}

}  // namespace wireproof::fuzz

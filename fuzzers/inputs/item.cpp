#include "fuzzers/inputs/item.h"

#include <algorithm>
#include <bit>

#include "harness/core/text.h"
#include "harness/pi/cbor.h"

namespace wireproof::fuzz {
namespace {

using pi::Major;

constexpr std::size_t kDeepestItem = 600;
constexpr std::size_t kMostPartsReserved = 64;

bool take_head(std::string_view& rest, Item& item) {
  if (rest.empty()) return false;
  const auto initial = static_cast<std::uint8_t>(rest.front());
  const unsigned info = initial & 0x1fU;
  const std::size_t width = info < pi::kOneByte ? 0 : std::size_t{1} << (info - pi::kOneByte);
  if (width > sizeof item.argument || rest.size() <= width) return false;
  item.major = static_cast<Major>(initial >> 5U);
  item.argument = width == 0 ? info : 0;
  for (const char byte : rest.substr(1, width)) {
    item.argument = item.argument << 8U | static_cast<std::uint8_t>(byte);
  }
  // A head that is as short as can be stays so when its argument changes.
  const bool is_shortest = item.argument >= (width == 1 ? pi::kOneByte : 1ULL << (4 * width));
  item.width = is_shortest && item.major != Major::simple ? 0 : width;
  rest.remove_prefix(1 + width);
  return true;
}

bool take_item(std::string_view& rest, Item& item, std::size_t depth) {
  if (depth > kDeepestItem || !take_head(rest, item)) return false;
  if (item.major == Major::tag) return take_item(rest, item.parts.emplace_back(), depth + 1);
  if (!item.is_string() && !item.is_container()) return true;
  if (item.argument > rest.size()) return false;
  if (item.is_string()) {
    item.bytes = rest.substr(0, item.argument);
    rest.remove_prefix(item.argument);
    return true;
  }
  item.parts.reserve(std::min<std::size_t>(item.argument * item.stride(), kMostPartsReserved));
  for (std::size_t left = item.argument * item.stride(); left > 0; --left) {
    if (!take_item(rest, item.parts.emplace_back(), depth + 1)) return false;
  }
  return true;
}

void append_item(Bytes& out, const Item& item) {
  std::uint64_t argument = item.is_string() ? item.bytes.size() : item.argument;
  if (item.is_container()) argument = item.parts.size() / item.stride();
  pi::append_cbor_head(out, item.major, argument, item.width);
  out += item.bytes;
  for (const Item& part : item.parts) append_item(out, part);
}

std::optional<Value> simple_value_of(const Item& item) {
  if (item.width == sizeof(double)) return std::bit_cast<double>(item.argument);
  if (item.argument == pi::kNull) return Value();
  if (item.argument == pi::kTrue || item.argument == pi::kFalse) return item.argument == pi::kTrue;
  return std::nullopt;
}

std::optional<Value> map_value_of(const Item& item) {
  Value::Map entries;
  std::vector<std::string_view> keys;
  for (std::size_t i = 0; i + 1 < item.parts.size(); i += 2) {
    const Item& key = item.parts[i];
    std::optional<Value> member = value_of(item.parts[i + 1]);
    if (key.major != Major::text || !is_utf8(key.bytes) || !member) return std::nullopt;
    entries.push_back({key.bytes, std::move(*member)});
    keys.emplace_back(key.bytes);
  }
  std::ranges::sort(keys);
  if (std::ranges::adjacent_find(keys) != keys.end()) return std::nullopt;
  return entries;
}

}  // namespace

std::optional<Item> read_item(std::string_view bytes) {
  Item item;
  if (!take_item(bytes, item, 0) || !bytes.empty()) return std::nullopt;
  return item;
}

Bytes write_item(const Item& item) {
  Bytes bytes;
  append_item(bytes, item);
  return bytes;
}

Item item_of(const Value& value) {
  if (value.is_text()) return {.major = Major::text, .bytes = value.text()};
  if (value.is_bytes()) return {.major = Major::bytes, .bytes = value.bytes()};
  if (value.is_integer()) {
    const auto bits = static_cast<std::uint64_t>(value.integer());
    return value.integer() < 0 ? Item{Major::negative, 0, ~bits} : Item{Major::positive, 0, bits};
  }
  if (value.is_number()) {
    return {Major::simple, sizeof(double), std::bit_cast<std::uint64_t>(value.number())};
  }
  if (value.is_null()) return {Major::simple, 0, pi::kNull};
  if (value.is_boolean()) return {Major::simple, 0, value.is_true() ? pi::kTrue : pi::kFalse};
  Item container{value.is_map() ? Major::map : Major::array};
  for (const Value& element : value.items()) container.parts.push_back(item_of(element));
  for (const auto& [key, member] : value.entries()) {
    container.parts.push_back({.major = Major::text, .bytes = key});
    container.parts.push_back(item_of(member));
  }
  return container;
}

std::optional<Value> value_of(const Item& item) {
  switch (item.major) {
    case Major::positive:
    case Major::negative:
      if (item.argument > INT64_MAX) return std::nullopt;
      return static_cast<std::int64_t>(item.major == Major::positive ? item.argument
                                                                     : ~item.argument);
    case Major::bytes:
      return Value::of_bytes(item.bytes);
    case Major::text:
      return is_utf8(item.bytes) ? std::optional<Value>(item.bytes) : std::nullopt;
    case Major::map:
      return map_value_of(item);
    case Major::simple:
      return simple_value_of(item);
    case Major::tag:
      return std::nullopt;
    case Major::array:
      break;
  }
  Value::Array elements;
  for (const Item& part : item.parts) {
    std::optional<Value> element = value_of(part);
    if (!element) return std::nullopt;
    elements.push_back(std::move(*element));
  }
  return elements;
}

}  // namespace wireproof::fuzz

#include "harness/core/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wireproof {
namespace {

const Value& null_value() {
  static const Value null;
  return null;
}

bool same_number(const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) return left.integer() == right.integer();
  if (std::isnan(left.number())) return std::isnan(right.number());
  return std::bit_cast<std::uint64_t>(left.number()) ==
         std::bit_cast<std::uint64_t>(right.number());
}

std::vector<const Value::Entry*> sorted_from(const Value::Map& map, std::size_t first) {
  std::vector<const Value::Entry*> sorted;
  sorted.reserve(map.size() - first);
  for (std::size_t i = first; i < map.size(); ++i) sorted.push_back(&map[i]);
  std::sort(sorted.begin(), sorted.end(), [](const auto* left, const auto* right) {
    const int order = left->key.compare(right->key);
    return order != 0 ? order < 0 : left < right;
  });
  return sorted;
}

bool same_entries(const Value::Map& left, const Value::Map& right) {
  if (left.size() != right.size()) return false;
  std::size_t aligned = 0;
  for (; aligned < left.size() && left[aligned].key == right[aligned].key; ++aligned) {
    if (left[aligned].value != right[aligned].value) return false;
  }
  const auto left_rest = sorted_from(left, aligned);
  const auto right_rest = sorted_from(right, aligned);
  return std::equal(left_rest.begin(), left_rest.end(), right_rest.begin(),
                    [](const auto* one, const auto* other) {
                      return one->key == other->key && one->value == other->value;
                    });
}

void measure_into(const Value& value, std::size_t depth, ValueExtent& extent) {
  extent.depth = std::max(extent.depth, depth);
  extent.parts += 1;
  extent.string_bytes += value.text().size() + value.bytes().size();
  for (const Value& item : value.items()) measure_into(item, depth + 1, extent);
  for (const auto& [key, member] : value.entries()) {
    extent.string_bytes += key.size();
    measure_into(member, depth + 1, extent);
  }
}

}  // namespace

// Set before any other static object, whose constructor may already use values.
[[gnu::init_priority(101)]] const std::string Value::kNoString;
[[gnu::init_priority(101)]] const Value::Array Value::kNoItems;
[[gnu::init_priority(101)]] const Value::Map Value::kNoEntries;

Value::Value(const char* text) : Value(std::string_view(text)) {}
Value::Value(Array items) : kind_(Kind::array), items_(std::move(items)) {}
Value::Value(Map entries) : kind_(Kind::map), entries_(std::move(entries)) {}

template <class Source>
void Value::construct_from(Source&& other) {
  if (kind_ == Kind::map) {
    std::construct_at(&entries_, std::forward<Source>(other).entries_);
  } else if (kind_ == Kind::array) {
    std::construct_at(&items_, std::forward<Source>(other).items_);
  } else if (kind_ >= Kind::text) {
    std::construct_at(&string_, std::forward<Source>(other).string_);
  } else if (kind_ == Kind::real) {
    real_ = other.real_;
  } else {
    integer_ = other.integer_;
  }
}

Value::Value(const Value& other) : kind_(other.kind_) { construct_from(other); }
Value::Value(Value&& other) noexcept : kind_(other.kind_) { construct_from(std::move(other)); }

Value& Value::operator=(Value other) noexcept {
  std::destroy_at(this);
  return *std::construct_at(this, std::move(other));
}

[[gnu::flatten]] void Value::release() noexcept {
  if (kind_ == Kind::map) {
    std::destroy_at(&entries_);
  } else if (kind_ == Kind::array) {
    std::destroy_at(&items_);
  } else {
    std::destroy_at(&string_);
  }
}

Value Value::of_bytes(Bytes bytes) {
  Value value(std::move(bytes));
  value.kind_ = Kind::bytes;
  return value;
}

Value Value::array(std::initializer_list<Value> items) { return Array(items); }
Value Value::map(std::initializer_list<Entry> entries) { return Map(entries); }
Value Value::array() { return Array(); }
Value Value::map() { return Map(); }

Value& Value::set(std::string_view key, Value value) {
  Map& map = edit_entries();
  for (Entry& entry : map) {
    if (entry.key == key) return entry.value = std::move(value);
  }
  return map.emplace_back(Entry{std::string(key), std::move(value)}).value;
}

void Value::erase(std::string_view key) {
  std::erase_if(edit_entries(), [&](const Entry& entry) { return entry.key == key; });
}

const Value* Value::find(std::string_view key) const {
  for (const Entry& entry : entries()) {
    if (entry.key == key) return &entry.value;
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : null_value();
}

const Value& Value::at(std::size_t index) const {
  return index < items().size() ? items()[index] : null_value();
}

std::int64_t Value::integer_or(std::string_view key, std::int64_t fallback) const {
  const Value& member = (*this)[key];
  return member.is_integer() ? member.integer() : fallback;
}

bool Value::operator==(const Value& other) const {
  if (is_number() && other.is_number()) return same_number(*this, other);
  if (kind() != other.kind()) return false;
  switch (kind()) {
    case Kind::boolean:
      return is_true() == other.is_true();
    case Kind::text:
      return text() == other.text();
    case Kind::bytes:
      return bytes() == other.bytes();
    case Kind::array:
      return items() == other.items();
    case Kind::map:
      return same_entries(entries(), other.entries());
    default:
      return true;
  }
}

ValueExtent measure(const Value& value) {
  ValueExtent extent;
  measure_into(value, 0, extent);
  return extent;
}

}  // namespace wireproof

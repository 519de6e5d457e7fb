#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wireproof {

using Bytes = std::string;

// JSON's data model plus byte strings. Maps keep their order, and may repeat a key.
//
// Most values come from a candidate, so no accessor can fail: asking for the wrong kind gives an
// empty result, and a missing key gives null.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, real, text, bytes, array, map };
  struct Entry;
  using Array = std::vector<Value>;
  using Map = std::vector<Entry>;

  // NOLINTBEGIN(google-explicit-constructor): values are written as literals.
  Value() : integer_(0) {}
  Value(std::nullptr_t) : Value() {}
  template <std::same_as<bool> Bool>
  Value(Bool boolean) : kind_(Kind::boolean), integer_(boolean ? 1 : 0) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer integer) : kind_(Kind::integer), integer_(static_cast<std::int64_t>(integer)) {}
  Value(double real) : kind_(Kind::real), real_(real) {}
  Value(std::string text) : kind_(Kind::text), string_(std::move(text)) {}
  Value(std::string_view text) : kind_(Kind::text), string_(text) {}
  Value(const char* text);
  Value(Array items);
  Value(Map entries);
  // NOLINTEND(google-explicit-constructor)

  Value(const Value& other);
  Value(Value&& other) noexcept;
  // A value may be replaced by one of its own parts.
  Value& operator=(Value other) noexcept;
  ~Value() {
    if (kind_ >= Kind::text) release();
  }

  static Value of_bytes(Bytes bytes);
  static Value array(std::initializer_list<Value> items);
  static Value map(std::initializer_list<Entry> entries);
  static Value array();
  static Value map();

  Kind kind() const { return kind_; }
  bool is_null() const { return kind() == Kind::null; }
  bool is_boolean() const { return kind() == Kind::boolean; }
  bool is_integer() const { return kind() == Kind::integer; }
  bool is_number() const { return is_integer() || kind() == Kind::real; }
  bool is_text() const { return kind() == Kind::text; }
  bool is_bytes() const { return kind() == Kind::bytes; }
  bool is_array() const { return kind() == Kind::array; }
  bool is_map() const { return kind() == Kind::map; }

  bool is_true() const { return is_boolean() && integer_ != 0; }
  std::int64_t integer() const { return is_integer() ? integer_ : 0; }
  double number() const { return kind_ == Kind::real ? real_ : static_cast<double>(integer()); }
  const std::string& text() const { return is_text() ? string_ : kNoString; }
  const Bytes& bytes() const { return is_bytes() ? string_ : kNoString; }
  const Array& items() const { return is_array() ? items_ : kNoItems; }
  const Map& entries() const { return is_map() ? entries_ : kNoEntries; }

  // These first turn a value of another kind into an empty array or map.
  Array& edit_items();
  Map& edit_entries();
  Value& set(std::string_view key, Value value);
  void erase(std::string_view key);

  // Sets a null value to a scalar, with none of the cost of an assignment.
  template <class Scalar>
  void emplace(Scalar scalar) {
    std::construct_at(this, scalar);
  }

  // Linear in the size of the map.
  const Value* find(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  const Value& operator[](std::string_view key) const;
  const Value& at(std::size_t index) const;
  std::int64_t integer_or(std::string_view key, std::int64_t fallback) const;

  // The protocols' equality: 8.0 is 8, -0 is not 0, and the order of keys is free.
  bool operator==(const Value& other) const;

 private:
  template <class Source>
  void construct_from(Source&& other);
  void release() noexcept;

  static const std::string kNoString;
  static const Array kNoItems;
  static const Map kNoEntries;

  // A plain union: std::variant would double the time of every build.
  Kind kind_ = Kind::null;
  union {
    std::int64_t integer_;
    double real_;
    std::string string_;
    Array items_;
    Map entries_;
  };
};

struct Value::Entry {
  std::string key;
  Value value;
};

inline Value::Array& Value::edit_items() {
  if (!is_array()) {
    std::destroy_at(this);
    std::construct_at(&std::construct_at(this)->items_);
    kind_ = Kind::array;
  }
  return items_;
}

inline Value::Map& Value::edit_entries() {
  if (!is_map()) {
    std::destroy_at(this);
    std::construct_at(&std::construct_at(this)->entries_);
    kind_ = Kind::map;
  }
  return entries_;
}

struct ValueExtent {
  std::size_t depth = 0;  // of the deepest part; the root is at 0
  std::size_t parts = 0;
  std::size_t string_bytes = 0;
};

ValueExtent measure(const Value& value);

}  // namespace wireproof

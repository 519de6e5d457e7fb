#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "harness/core/value.h"

namespace wireproof::pi {

enum class Major : std::uint8_t { positive, negative, bytes, text, array, map, tag, simple };

// Values of a head's low five bits.
constexpr std::uint8_t kFalse = 20;
constexpr std::uint8_t kTrue = 21;
constexpr std::uint8_t kNull = 22;
constexpr std::uint8_t kOneByte = 24;
constexpr std::uint8_t kTwoBytes = 25;
constexpr std::uint8_t kFourBytes = 26;
constexpr std::uint8_t kEightBytes = 27;
constexpr std::uint8_t kIndefinite = 31;

// A scalar, or the head of a container. It points into the input.
struct CborItem {
  Value::Kind kind;
  std::size_t offset;
  std::size_t end;
  std::uint64_t bits;     // a boolean, an integer, a float64, or a container's length
  std::string_view data;  // a string; for a container, all the input after its head

  std::int64_t integer() const { return static_cast<std::int64_t>(bits); }
  double real() const { return std::bit_cast<double>(bits); }
};

// A sink is a small handle that CborWalker passes by value. It gets `visit` for its item. If that
// is a container, it then gives a sink for each element or member, and last gets `close`.
struct IgnoreSink {
  void visit(const CborItem& /*item*/) const {}
  IgnoreSink element(std::size_t /*index*/) const { return *this; }
  IgnoreSink member(std::size_t /*index*/, const CborItem& /*key*/) const { return *this; }
  void close(Value::Kind /*kind*/) const {}
};

// Builds the item's value in place.
struct ValueSink {
  Value* value;

  // Inlined, the switch is decided at compile time.
  [[gnu::always_inline, gnu::flatten]] void visit(const CborItem& item) const {
    switch (item.kind) {
      case Value::Kind::null:
        break;
      case Value::Kind::boolean:
        value->emplace(item.bits != 0);
        break;
      case Value::Kind::integer:
        value->emplace(item.integer());
        break;
      case Value::Kind::real:
        value->emplace(item.real());
        break;
      case Value::Kind::text:
        value->emplace(item.data);
        break;
      case Value::Kind::bytes:
        *value = Value::of_bytes(Bytes(item.data));
        break;
      case Value::Kind::array:
        value->edit_items().reserve(room_for(item));
        break;
      case Value::Kind::map:
        value->edit_entries().reserve(room_for(item));
        break;
    }
  }
  ValueSink element(std::size_t /*index*/) const { return {&value->edit_items().emplace_back()}; }
  [[gnu::always_inline, gnu::flatten]] ValueSink member(std::size_t /*index*/,
                                                        const CborItem& key) const {
    return {&value->edit_entries().emplace_back(KeyOnly{key.data}).value};
  }
  void close(Value::Kind /*kind*/) const {}

 private:
  // Lets the entry be built in its place, with no move.
  struct KeyOnly {
    std::string_view key;
    [[gnu::always_inline]] explicit operator Value::Entry() const { return {std::string(key), {}}; }
  };

  // A declared length alone must cost little, so believe no more than the input could hold.
  static std::size_t room_for(const CborItem& container) {
    constexpr std::size_t kMostReserved = 1U << 16U;
    return std::min({container.bits, container.data.size(), kMostReserved});
  }
};

template <class First, class Second>
struct BothSinks {
  [[no_unique_address]] First first;
  [[no_unique_address]] Second second;

  [[gnu::always_inline]] void visit(const CborItem& item) const {
    first.visit(item);
    second.visit(item);
  }
  auto element(std::size_t index) const {
    return both(first.element(index), second.element(index));
  }
  [[gnu::always_inline]] auto member(std::size_t index, const CborItem& key) const {
    return both(first.member(index, key), second.member(index, key));
  }
  void close(Value::Kind kind) const {
    first.close(kind);
    second.close(kind);
  }

 private:
  template <class One, class Other>
  static BothSinks<One, Other> both(One one, Other other) {
    return {one, other};
  }
};

}  // namespace wireproof::pi

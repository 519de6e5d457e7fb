#pragma once

#include <optional>
#include <vector>

#include "fuzzers/inputs/format.h"
#include "harness/pi/cbor_item.h"

namespace wireproof::fuzz {

// A tree that mutation and shrinking work on. Unlike a Value it keeps whatever makes well-formed
// CBOR invalid or unusual: tags, wide heads, bad text, and keys of any kind.
struct Item {
  pi::Major major = pi::Major::positive;
  std::uint8_t width = 0;      // the least number of bytes that the head's argument takes
  std::uint64_t argument = 0;  // of anything but a string or a container
  Bytes bytes{};
  std::vector<Item> parts{};  // of a map: key, value, key, value

  bool is_string() const { return major == pi::Major::bytes || major == pi::Major::text; }
  bool is_map() const { return major == pi::Major::map; }
  bool is_container() const { return major == pi::Major::array || is_map(); }
  // The parts that make one element or entry.
  std::size_t stride() const { return is_map() ? 2 : 1; }
};

// Nothing unless the bytes are one item with definite lengths.
std::optional<Item> read_item(std::string_view bytes);
Bytes write_item(const Item& item);

Item item_of(const Value& value);
// Nothing if an adapter could not be given the value.
std::optional<Value> value_of(const Item& item);

// One change to one part. `other` is a tree to take parts from.
void mutate_item(Choices& choices, Item& root, const Item& other);
// Copies of the tree in which one string has consecutive lengths.
std::vector<Item> sweep_a_string(Choices& choices, Item root);

using ItemEdit = std::function<Item()>;
std::vector<ItemEdit> item_simplifications(Item root);

}  // namespace wireproof::fuzz

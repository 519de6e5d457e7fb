#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string_view>

namespace wireproof::generators {

// The only source of variety in a generator. The same seed or bytes give the same choices on every
// platform, provided that no expression makes two choices in an order that C++ leaves open.
class Choices {
 public:
  static Choices from_seed(std::uint64_t seed) { return {seed, std::nullopt}; }
  // Reads a fuzzer's input, which must outlive it. Past the end every choice is 0, the simplest.
  static Choices from_bytes(std::string_view bytes) { return {0, bytes}; }

  // Never true of a seed.
  bool exhausted() const { return bytes_ && bytes_->empty(); }

  // The room bounds the lengths and counts of what is made, for a caller with no use for more.
  void set_room(std::uint64_t room) { room_ = room; }
  std::uint64_t within_room(std::uint64_t amount) const { return std::min(amount, room_); }

  std::uint64_t bits(unsigned count);
  // From 0 to `count` - 1; 0 if `count` is.
  std::uint64_t below(std::uint64_t count);
  // Both ends included.
  std::uint64_t between(std::uint64_t low, std::uint64_t high) {
    return low + below(high - low + 1);
  }
  bool one_in(std::uint64_t count) { return below(count) == count - 1; }
  // From 0 to `most`. Each order of magnitude is as likely as the next, and the neighbours of a
  // power of two are likelier than the sizes between them.
  std::uint64_t size(std::uint64_t most);

  template <class Range>
  auto& pick(Range& range) {
    return range[below(std::size(range))];
  }
  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

 private:
  Choices(std::uint64_t state, std::optional<std::string_view> bytes)
      : state_(state), bytes_(bytes) {}

  std::uint64_t draw(unsigned byte_count);

  std::uint64_t state_;
  std::optional<std::string_view> bytes_;
  std::uint64_t room_ = UINT64_MAX;
};

}  // namespace wireproof::generators

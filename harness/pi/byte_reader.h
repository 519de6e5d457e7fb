#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace wireproof::pi {

// The one bounds-checked reader. A read that fails consumes nothing.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes)
      : begin_(bytes.data()), next_(begin_), end_(begin_ + bytes.size()) {}

  std::size_t offset() const { return static_cast<std::size_t>(next_ - begin_); }
  std::size_t remaining() const { return static_cast<std::size_t>(end_ - next_); }
  std::string_view rest() const { return {next_, end_}; }

  template <class Unsigned>
  bool read_big_endian(Unsigned& value) {
    if (remaining() < sizeof value) return false;
    std::memcpy(&value, next_, sizeof value);
    if constexpr (std::endian::native == std::endian::little) value = std::byteswap(value);
    next_ += sizeof value;
    return true;
  }

  bool read_bytes(std::uint64_t count, std::string_view& bytes) {
    if (remaining() < count) return false;
    bytes = {next_, count};
    next_ += count;
    return true;
  }

  // Whether the last `count` bytes read are ASCII. It looks at whole words where the input goes
  // on, and gives up (false) on long runs, which SIMD checks faster.
  bool last_are_short_ascii(std::size_t count) const {
    constexpr std::size_t kLongest = 64;
    constexpr std::uint64_t kHighBits = 0x8080808080808080;
    constexpr std::size_t kWord = sizeof kHighBits;
    if (count > kLongest) return false;
    const char* const first = next_ - count;
    std::uint64_t bits = 0;
    if (count >= kWord) {
      for (std::size_t i = 0; i + kWord < count; i += kWord) bits |= word_at(first + i);
      bits |= word_at(next_ - kWord);
    } else if (std::endian::native == std::endian::little && remaining() >= kWord) {
      bits = word_at(first) & ((std::uint64_t{1} << (8 * count)) - 1);
    } else {
      for (std::size_t i = 0; i < count; ++i) bits |= static_cast<std::uint8_t>(first[i]);
    }
    return (bits & kHighBits) == 0;
  }

 private:
  static std::uint64_t word_at(const char* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  const char* begin_;
  const char* next_;
  const char* end_;
};

}  // namespace wireproof::pi

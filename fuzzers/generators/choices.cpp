#include "fuzzers/generators/choices.h"

#include <algorithm>
#include <bit>

namespace wireproof::generators {

// A seed drives SplitMix64, and gives 8 bytes whatever the count.
std::uint64_t Choices::draw(unsigned byte_count) {
  std::uint64_t word = 0;
  if (bytes_) {
    const std::string_view taken = bytes_->substr(0, byte_count);
    bytes_->remove_prefix(taken.size());
    for (const char byte : taken) word = word << 8U | static_cast<std::uint8_t>(byte);
    return word;
  }
  word = state_ += 0x9e3779b97f4a7c15;
  word = (word ^ word >> 30U) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27U) * 0x94d049bb133111eb;
  return word ^ word >> 31U;
}

std::uint64_t Choices::bits(unsigned count) {
  if (count == 0) return 0;
  return draw((count + 7) / 8) & UINT64_MAX >> (64 - count);
}

std::uint64_t Choices::below(std::uint64_t count) {
  if (count <= 1) return 0;
  return draw((std::bit_width(count - 1) + 7) / 8) % count;
}

std::uint64_t Choices::size(std::uint64_t most) {
  const auto width = static_cast<unsigned>(below(std::bit_width(most) + 1));
  if (width == 0) return 0;
  const std::uint64_t power = std::uint64_t{1} << (width - 1);
  if (one_in(4)) return std::min(power - 1 + below(3), most);
  return between(power, std::min(power - 1 + power, most));
}

}  // namespace wireproof::generators

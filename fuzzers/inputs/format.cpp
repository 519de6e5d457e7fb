#include "fuzzers/inputs/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace wireproof::fuzz {
namespace {

std::size_t near_round_number(Choices& choices) {
  const std::size_t unit = choices.among({8, 10, 16, 32, 50, 64, 100, 128, 256, 500, 512, 1000});
  std::size_t round = unit * choices.between(1, 10);
  if (choices.one_in(16)) round *= choices.among({8, 10, 16});
  return round + 4 - choices.among({4, 4, 4, 3, 5, 2, 6, 1, 7, 0, 8});
}

std::string_view random_slice(Choices& choices, std::string_view bytes) {
  bytes.remove_prefix(choices.below(bytes.size()));
  return bytes.substr(0, 1 + choices.size(bytes.size()));
}

}  // namespace

std::vector<Edit> InputFormat::simplifications(const Bytes& input) const {
  std::vector<Edit> edits;
  const auto shared = std::make_shared<const Bytes>(input);
  for_each_range(input.size(), [&](std::size_t start, std::size_t length) {
    edits.emplace_back([=] { return Bytes(*shared).erase(start, length); });
  });
  return edits;
}

void for_each_range(std::size_t count,
                    const std::function<void(std::size_t start, std::size_t length)>& visit) {
  constexpr std::size_t kMostOfALength = 48;
  for (std::size_t length = count; length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
    const std::size_t ranges = (count + length - 1) / length;
    for (std::size_t i = ranges; i-- > 0;) {
      if (ranges > kMostOfALength && i == ranges - 3) i = 1;
      visit(i * length, std::min(length, count - (i * length)));
    }
  }
}

std::size_t random_amount(Choices& choices, std::size_t most) {
  most = choices.within_room(most);
  const std::size_t tier = choices.below(1000);
  std::size_t ceiling = tier < 300 ? 40 : tier < 650 ? 300 : tier < 800 ? 1100 : 5000;
  if (tier >= 860 && tier < 985) return near_round_number(choices) % (most + 1);
  if (tier >= 985) ceiling = tier < 999 ? 70'000 : most;
  return choices.below(std::min(ceiling, most) + 1);
}

void mutate_bytes(Choices& choices, Bytes& bytes, std::string_view other,
                  const std::vector<Bytes>& dictionary) {
  const std::size_t at = choices.below(bytes.size());
  const auto put = [&](std::string_view piece) {
    const std::size_t replaced = choices.among<std::size_t>({0, 1, piece.size()});
    bytes.replace(at + (replaced == 0 && !bytes.empty() ? choices.below(2) : 0), replaced, piece);
  };
  switch (bytes.empty() ? 0 : choices.below(8)) {
    case 0:
      return put(Bytes(1, static_cast<char>(choices.bits(8))));
    case 1:
      bytes[at] = static_cast<char>(bytes[at] ^ (1U << choices.below(8)));
      return;
    case 2:
      bytes[at] = static_cast<char>(bytes[at] + choices.among({1, -1, 2, -2, 4, -4}));
      return;
    case 3:
      bytes.erase(at, choices.one_in(3) ? bytes.size() : 1 + choices.size(16));
      return;
    case 4:
      return put(Bytes(random_slice(choices, bytes)));
    case 5:
      return put(random_slice(choices, other));
    default:
      if (!dictionary.empty()) put(choices.pick(dictionary));
  }
}

std::string dictionary_text(const InputFormat& format) {
  std::string text = "\"\\x00\"\n";  // AFL++ refuses an empty dictionary
  for (const Bytes& token : format.dictionary()) {
    text += '"';
    for (const char byte : token) text += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
    text += "\"\n";
  }
  return text;
}

std::uint64_t hash_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

std::string name_for(std::string_view input) { return fmt::format("{:016x}", hash_of(input)); }

}  // namespace wireproof::fuzz

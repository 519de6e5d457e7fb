#include "harness/core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdint>

#include "harness/core/error.h"

namespace wireproof {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::uint8_t kNotHex = 0xff;

constexpr auto kHexValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotHex);
  for (std::uint8_t i = 0; i < 16; ++i) {
    values.at(static_cast<std::uint8_t>(kHexDigits[i])) = i;
    values.at(static_cast<std::uint8_t>("0123456789ABCDEF"[i])) = i;
  }
  return values;
}();

bool is_continuation(char byte) { return (static_cast<std::uint8_t>(byte) & 0xc0U) == 0x80U; }

std::uint32_t code_point(std::string_view sequence) {
  const auto lead = static_cast<std::uint8_t>(sequence[0]);
  if (sequence.size() == 1) return lead;
  std::uint32_t point = lead & (0x7fU >> sequence.size());
  for (const char byte : sequence.substr(1)) {
    point = point << 6U | (static_cast<std::uint8_t>(byte) & 0x3fU);
  }
  return point;
}

bool is_safe_to_show(std::uint32_t point) {
  if (point < 0x20) return point == '\n' || point == '\t';
  const bool control = point >= 0x7f && point < 0xa0;
  const bool layout = (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
  return !control && !layout && point != 0xfeff && point != 0xfffe && point != 0xffff;
}

}  // namespace

void append_hex(std::string& out, std::string_view bytes) {
  std::size_t at = out.size();
  out.resize(at + (2 * bytes.size()));
  char* const digits = out.data();
  for (const char byte : bytes) {
    digits[at++] = kHexDigits[static_cast<std::uint8_t>(byte) >> 4U];
    digits[at++] = kHexDigits[static_cast<std::uint8_t>(byte) & 0xfU];
  }
}

std::string to_hex(std::string_view bytes) {
  std::string hex;
  append_hex(hex, bytes);
  return hex;
}

Bytes from_hex(std::string_view hex) {
  Bytes bytes(hex.size() / 2, '\0');
  char* const out = bytes.data();
  std::size_t size = 0;
  for (std::size_t i = 0; i < hex.size(); ++i) {
    const std::uint8_t high = kHexValues[static_cast<std::uint8_t>(hex[i])];
    if (high == kNotHex && kSpace.contains(hex[i])) continue;
    const std::uint8_t low =
        i + 1 < hex.size() ? kHexValues[static_cast<std::uint8_t>(hex[i + 1])] : kNotHex;
    if (high == kNotHex || low == kNotHex) {
      throw Error(fmt::format("\"{}\" at character {} is not a pair of hex digits",
                              printable(hex.substr(i, 2)), i + 1));
    }
    out[size++] = static_cast<char>(high << 4U | low);
    ++i;
  }
  bytes.resize(size);
  return bytes;
}

std::size_t utf8_sequence_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<std::uint8_t>(text[0])));
  if (length == 0) return 1;
  return length <= text.size() && is_utf8(text.substr(0, length)) ? length : 0;
}

std::size_t first_invalid_utf8(std::string_view text) {
  std::size_t offset = 0;
  while (const std::size_t length = utf8_sequence_length(text.substr(offset))) offset += length;
  return offset;
}

std::size_t count_characters(std::string_view utf8) {
  return utf8.size() - static_cast<std::size_t>(std::ranges::count_if(utf8, is_continuation));
}

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const auto* special =
        std::ranges::find_if(text, [](unsigned char c) { return c < ' ' || c > '~'; });
    shown.append(text.begin(), special);
    text = {special, text.end()};
    if (text.empty()) break;
    const std::size_t length = utf8_sequence_length(text);
    if (length == 0) {
      shown += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(text[0]));
    } else if (const std::uint32_t point = code_point(text.substr(0, length));
               is_safe_to_show(point)) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\u{:04x}", point);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string abbreviate(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  while (most_bytes > 0 && is_continuation(text[most_bytes])) --most_bytes;
  return fmt::format("{}… ({} more bytes)", text.substr(0, most_bytes), text.size() - most_bytes);
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char character : word) {
    quoted += character == '\'' ? std::string_view("'\\''") : std::string_view(&character, 1);
  }
  return quoted + "'";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(kSpace));
  text = trim(text.substr(word.size()));
  return word;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (text = trim(text); !text.empty();) words.emplace_back(take_word(text));
  return words;
}

bool glob_matches(std::string_view glob, std::string_view text) {
  std::size_t star = glob.find('*');
  if (star == std::string_view::npos) return glob == text;
  if (!text.starts_with(glob.substr(0, star))) return false;
  text.remove_prefix(star);
  glob.remove_prefix(star + 1);
  while ((star = glob.find('*')) != std::string_view::npos) {
    const std::size_t found = text.find(glob.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    glob.remove_prefix(star + 1);
  }
  return text.ends_with(glob);
}

std::string_view clean_line(std::string_view line) {
  constexpr std::string_view kBom = "\xef\xbb\xbf";
  if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff")) {
    throw Error("the file is UTF-16; save it as UTF-8");
  }
  if (line.starts_with(kBom)) line.remove_prefix(kBom.size());
  line = trim(line);
  if (line.contains('\r')) throw Error("lines end in a lone CR; save the file with LF or CRLF");
  return line;
}

void for_each_line(std::string_view text, std::string_view name,
                   const std::function<void(std::string_view, std::size_t)>& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view raw = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(raw.size() + 1, text.size()));
    try {
      const std::string_view line = clean_line(raw);
      if (!line.empty() && !line.starts_with('#')) visit(line, number);
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", name, number, error.what()));
    }
  }
}

}  // namespace wireproof

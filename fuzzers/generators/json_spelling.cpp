#include "fuzzers/generators/json_spelling.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof::generators {
namespace {

char32_t code_point_of(std::string_view sequence) {
  char32_t code_point = static_cast<std::uint8_t>(sequence[0]);
  if (sequence.size() > 1) code_point &= 0x7fU >> sequence.size();
  for (const char byte : sequence.substr(1)) {
    code_point = code_point << 6U | (static_cast<std::uint8_t>(byte) & 0x3fU);
  }
  return code_point;
}

class JsonSpeller {
 public:
  explicit JsonSpeller(Choices& choices) : choices_(choices), plain_(!choices.one_in(2)) {}

  std::string spell(const Value& value) {
    write(value);
    return std::move(out_);
  }

 private:
  bool varies() { return !plain_ && choices_.one_in(4); }

  void space() {
    if (varies()) out_ += choices_.among({" ", "\n", "\t", "\r\n  "});
  }

  void write(const Value& value) {
    space();
    if (value.is_bytes()) {
      out_ += value.bytes();
    } else if (value.is_text()) {
      write_text(value.text());
    } else if (value.is_array() || value.is_map()) {
      write_container(value);
    } else {
      append_json(out_, value);
      if (value.is_integer() && varies()) out_ += choices_.among({".0", "e0", ".00E+0", "e-0"});
    }
    space();
  }

  void write_container(const Value& value) {
    out_ += value.is_map() ? '{' : '[';
    space();
    std::string_view separator;
    for (const Value& item : value.items()) {
      out_ += std::exchange(separator, ",");
      write(item);
    }
    for (const auto& [key, member] : value.entries()) {
      out_ += std::exchange(separator, ",");
      write(key);
      out_ += ':';
      write(member);
    }
    out_ += value.is_map() ? '}' : ']';
  }

  void write_text(std::string_view text) {
    if (!varies()) {
      append_json_text(out_, text);
      return;
    }
    const bool upper_case = choices_.one_in(2);
    const auto escape = [&](std::uint32_t unit) {
      out_ += upper_case ? fmt::format("\\u{:04X}", unit) : fmt::format("\\u{:04x}", unit);
    };
    out_ += '"';
    while (!text.empty()) {
      const std::size_t length = utf8_sequence_length(text);
      const char32_t code_point = code_point_of(text.substr(0, length));
      if (code_point > 0xffff) escape(0xd800 + ((code_point - 0x10000) >> 10U));
      escape(code_point > 0xffff ? 0xdc00 + (code_point & 0x3ffU) : code_point);
      text.remove_prefix(length);
    }
    out_ += '"';
  }

  Choices& choices_;
  bool plain_;
  std::string out_;
};

}  // namespace

std::string spell_json(Choices& choices, const Value& value) {
  return JsonSpeller(choices).spell(value);
}

}  // namespace wireproof::generators

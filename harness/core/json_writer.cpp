#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

bool needs_escape(char byte) {
  return static_cast<std::uint8_t>(byte) < 0x20 || byte == '"' || byte == '\\';
}

std::size_t plain_prefix(std::string_view text) {
  constexpr std::size_t kBlock = 64;  // a block with no early exit is vectorised
  std::size_t size = 0;
  for (; size + kBlock <= text.size(); size += kBlock) {
    std::uint8_t found = 0;
    for (std::size_t i = 0; i < kBlock; ++i)
      found |= static_cast<std::uint8_t>(needs_escape(text[size + i]));
    if (found != 0) break;
  }
  while (size < text.size() && !needs_escape(text[size])) ++size;
  return size;
}

void append_float_bits(std::string& out, double real) {
  out += fmt::format(R"({{"$float":"{:016x}"}})", std::bit_cast<std::uint64_t>(real));
}

class JsonWriter {
 public:
  JsonWriter(std::string& out, JsonStyle style,
             std::size_t budget = std::numeric_limits<std::size_t>::max())
      : out_(out), style_(style), budget_(budget) {}

  void write(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::null:
        out_ += "null";
        break;
      case Value::Kind::boolean:
        out_ += value.is_true() ? "true" : "false";
        break;
      case Value::Kind::integer:
        out_ += std::to_string(value.integer());
        break;
      case Value::Kind::real:
        (style_ == JsonStyle::exact ? append_float_bits : append_json_real)(out_, value.number());
        break;
      case Value::Kind::text:
        write_text(value.text());
        break;
      case Value::Kind::bytes:
        write_hex("$bytes", value.bytes());
        break;
      case Value::Kind::array:
        write_list('[', value.items(), ']', [&](const Value& item) { write(item); });
        break;
      case Value::Kind::map:
        write_map(value.entries());
        break;
    }
  }

 private:
  void write_text(std::string_view text) {
    if (style_ == JsonStyle::readable && !is_utf8(text)) {
      write_hex("$text", text);
    } else {
      append_json_text(out_, text.substr(0, budget_));
    }
  }

  void write_hex(std::string_view tag, std::string_view bytes) {
    out_.append("{\"").append(tag).append("\":\"");
    append_hex(out_, bytes.substr(0, budget_));
    out_ += "\"}";
  }

  void write_map(const Value::Map& entries) {
    const auto is_awkward = [](const Value::Entry& entry) {
      return entry.key.starts_with('$') || !is_utf8(entry.key);
    };
    const bool tagged = style_ == JsonStyle::exact ||
                        (style_ == JsonStyle::readable && std::ranges::any_of(entries, is_awkward));
    if (tagged) out_ += R"({"$map":)";
    write_list(tagged ? '[' : '{', entries, tagged ? ']' : '}', [&](const Value::Entry& entry) {
      if (tagged) out_ += '[';
      write_text(entry.key);
      out_ += tagged ? ',' : ':';
      write(entry.value);
      if (tagged) out_ += ']';
    });
    if (tagged) out_ += '}';
  }

  void write_list(char open, const auto& elements, char close, const auto& write_element) {
    out_ += open;
    for (std::size_t i = 0; i < elements.size() && out_.size() <= budget_; ++i) {
      if (i > 0) out_ += ',';
      write_element(elements[i]);
    }
    out_ += close;
  }

  std::string& out_;
  JsonStyle style_;
  std::size_t budget_;
};

}  // namespace

void append_json_text(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const std::size_t plain = plain_prefix(text);
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const std::size_t named = std::string_view("\"\\\n\r\t").find(text[plain]);
    if (named != std::string_view::npos) {
      out += {'\\', "\"\\nrt"[named]};
    } else {
      out += "\\u00";
      append_hex(out, text.substr(plain, 1));
    }
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

void append_json_real(std::string& out, double real) {
  if (!std::isfinite(real)) {
    append_float_bits(out, real);
    return;
  }
  const std::string digits = fmt::format("{}", real);
  out += digits;
  if (digits.find_first_of(".e") == std::string::npos) out += ".0";
}

void append_json(std::string& out, const Value& value, JsonStyle style) {
  JsonWriter(out, style).write(value);
}

std::string to_json(const Value& value, JsonStyle style) {
  std::string out;
  append_json(out, value, style);
  return out;
}

std::string preview(const Value& value, std::size_t most_bytes) {
  std::string out;
  JsonWriter(out, JsonStyle::readable, most_bytes).write(value);
  if (out.size() <= most_bytes) return out;
  out.resize(first_invalid_utf8(std::string_view(out).substr(0, most_bytes)));
  return out + "…";
}

}  // namespace wireproof

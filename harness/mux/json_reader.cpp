#include "harness/mux/json_reader.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "harness/core/text.h"

namespace wireproof::mux {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr std::string_view kJsonRule = "mux.frame.json";

bool is_lossy(double number) {
  return !std::isfinite(number) || (number == 0 && std::signbit(number));
}

std::string_view token_of(ondemand::value& json) {
  const std::string_view token = json.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

// simdjson refuses a malformed number and a huge one alike.
bool is_number_token(std::string_view token) {
  const auto take = [&](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({token.find_first_not_of(characters), token.size(), most});
    token.remove_prefix(count);
    return count > 0;
  };
  const auto take_digits = [&] { return take("0123456789", token.size()); };
  take("-", 1);
  if (!take("0", 1) && !take_digits()) return false;
  if (take(".", 1) && !take_digits()) return false;
  if (take("eE", 1)) {
    take("+-", 1);
    if (!take_digits()) return false;
  }
  return token.empty();
}

// It does the same with a malformed escape and a lone surrogate. `rest` starts inside the string.
bool has_wellformed_escapes(std::string_view rest) {
  for (std::size_t at = rest.find_first_of("\\\""); rest.at(at) != '"';
       at = rest.find_first_of("\\\"", at + 2)) {
    const bool is_unit =
        rest[at + 1] == 'u' && rest.find_first_not_of("0123456789abcdefABCDEF", at + 2) >= at + 6;
    if (!is_unit && !std::string_view("\"\\/bfnrt").contains(rest[at + 1])) return false;
  }
  return true;
}

// Each `read` is false once there is a fault. With a null `out` it only checks.
class JsonWalk {
 public:
  JsonWalk(std::string_view text, std::size_t kept_depth) : kept_depth_(kept_depth) {
    // Inside an array, a scalar document reads like any other value.
    padded_.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
    padded_.append("[").append(text).append("]").append(simdjson::SIMDJSON_PADDING, ' ');
  }

  Result<JsonText> run() && {
    ondemand::parser parser;
    ondemand::document document;
    ondemand::array documents;
    const std::size_t length = padded_.size() - simdjson::SIMDJSON_PADDING;
    if (parser.iterate(padded_.data(), length, padded_.size()).get(document) != kOk ||
        document.get_array().get(documents) != kOk) {
      return std::unexpected(
          Fault{kJsonRule, 0, "a string is unclosed or has a control character"});
    }
    std::size_t count = 0;
    for (auto element : documents) {
      if (!read_element(element, 0, &result_.value)) return std::unexpected(std::move(fault_));
      ++count;
    }
    if (count == 1 && document.current_location().error() != kOk) return std::move(result_);
    return std::unexpected(Fault{kJsonRule, offset_, "not exactly one JSON document"});
  }

 private:
  static constexpr simdjson::error_code kOk = simdjson::SUCCESS;

  bool fail(std::string_view rule, std::string message) {
    fault_ = {rule, offset_, std::move(message)};
    return false;
  }

  bool fail_syntax() { return fail(kJsonRule, "bad JSON syntax at or after this value"); }

  bool fail_string(const char* content) {
    const auto start = static_cast<std::size_t>(content - padded_.data());
    if (has_wellformed_escapes(std::string_view(padded_).substr(start))) {
      return fail(kJsonCornersRule, "a string has a lone surrogate");
    }
    return fail(kJsonRule, "a string has a bad escape");
  }

  bool read_element(simdjson::simdjson_result<ondemand::value> element, std::size_t depth,
                    Value* out) {
    ondemand::value json;
    return std::move(element).get(json) == kOk ? read(json, depth, out) : fail_syntax();
  }

  bool read(ondemand::value& json, std::size_t depth, Value* out) {
    const char* start = json.raw_json_token().data();
    offset_ = static_cast<std::size_t>(start - padded_.data()) - 1;
    if (depth > kMaxJsonDepth) {
      return fail(kJsonCornersRule, fmt::format("nested more than {} deep", kMaxJsonDepth));
    }
    switch (*start) {
      case '{':
        return read_object(json, depth, out);
      case '[':
        return read_array(json, depth, out);
      case '"':
        return read_string(json, start + 1, out);
      case 't':
      case 'f':
        if (out != nullptr) *out = *start == 't';
        return json.get_bool().error() == kOk || fail_syntax();
      case 'n':
        return token_of(json) == "null" || fail_syntax();
      default:
        return read_number(json, out);
    }
  }

  bool read_object(ondemand::value& json, std::size_t depth, Value* out) {
    ondemand::object object;
    if (json.get_object().get(object) != kOk) return fail_syntax();
    Value::Map* entries = out != nullptr ? &out->edit_entries() : nullptr;
    if (depth >= kept_depth_) entries = nullptr;
    if (entries != nullptr && depth == 0) entries->reserve(4);
    for (auto member : object) {
      ondemand::field field;
      if (std::move(member).get(field) != kOk) return fail_syntax();
      const char* raw_key = field.key().raw();
      std::string_view key;
      if (field.unescaped_key().get(key) != kOk) return fail_string(raw_key);
      if (entries != nullptr) entries->push_back({std::string(key), {}});
      Value* value = entries != nullptr ? &entries->back().value : nullptr;
      if (!read(field.value(), depth + 1, value)) return false;
    }
    return true;
  }

  bool read_array(ondemand::value& json, std::size_t depth, Value* out) {
    ondemand::array array;
    if (json.get_array().get(array) != kOk) return fail_syntax();
    Value::Array* items = out != nullptr ? &out->edit_items() : nullptr;
    if (depth >= kept_depth_) items = nullptr;
    for (auto element : array) {
      Value* item = items != nullptr ? &items->emplace_back() : nullptr;
      if (!read_element(element, depth + 1, item)) return false;
    }
    return true;
  }

  bool read_string(ondemand::value& json, const char* content, Value* out) {
    std::string_view text;
    if (json.get_string().get(text) != kOk) return fail_string(content);
    if (out != nullptr) *out = text;
    return true;
  }

  bool read_number(ondemand::value& json, Value* out) {
    const std::string_view token = token_of(json);
    double number = 0;
    if (json.get_double().get(number) != kOk) {
      if (!is_number_token(token)) return fail_syntax();
      number = std::strtod(token.data(), nullptr);  // NOLINT(*-stringview-data-usage): it is padded
    }
    if (token.starts_with('-')) number = -std::abs(number);
    if (is_lossy(number) && !result_.lossy_offset) result_.lossy_offset = offset_;
    if (out == nullptr) return true;
    std::int64_t integer = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), integer);
    const bool is_integer = error == std::errc() && end == token.end() && token != "-0";
    *out = is_integer ? Value(integer) : Value(number);
    return true;
  }

  std::string padded_;
  std::size_t kept_depth_;
  std::size_t offset_ = 0;
  JsonText result_;
  Fault fault_;
};

using PartTest = bool (*)(const Value& part, std::size_t depth);

bool any_part(const Value& value, PartTest test, std::size_t depth = 0) {
  const auto in = [&](const Value& part) { return any_part(part, test, depth + 1); };
  return test(value, depth) || std::ranges::any_of(value.items(), in) ||
         std::ranges::any_of(value.entries(), in, &Value::Entry::value);
}

bool repeats_key(const Value::Map& entries) {
  if (entries.size() < 2) return false;
  std::vector<std::string_view> keys;
  keys.reserve(entries.size());
  for (const Value::Entry& entry : entries) keys.emplace_back(entry.key);
  std::ranges::sort(keys);
  return std::ranges::adjacent_find(keys) != keys.end();
}

bool is_corner_part(const Value& part, std::size_t depth) {
  // The largest integer that is kept as one; a longer one is read as a floating-point number.
  const double exact_below = part.is_integer() ? 0x1p53 : 0x1p63;
  const bool is_huge = std::isfinite(part.number()) && std::abs(part.number()) >= exact_below;
  return is_huge || depth > kPortableJsonDepth || repeats_key(part.entries());
}

bool is_foreign_part(const Value& part, std::size_t /*depth*/) {
  return part.is_bytes() || !std::isfinite(part.number()) || !is_utf8(part.text()) ||
         !std::ranges::all_of(part.entries(), is_utf8, &Value::Entry::key);
}

}  // namespace

Result<JsonText> read_json_text(std::string_view text, std::size_t kept_depth) {
  Result<JsonText> json = JsonWalk(text, kept_depth).run();
  if (!json && !is_utf8(text)) {
    return std::unexpected(Fault{kJsonRule, first_invalid_utf8(text), "not UTF-8"});
  }
  return json;
}

bool has_json_corner(const Value& value) { return any_part(value, is_corner_part); }

bool is_json(const Value& value) { return !any_part(value, is_foreign_part); }

bool is_lossless_json(const Value& value) {
  return is_json(value) &&
         !any_part(value, [](const Value& part, std::size_t) { return is_lossy(part.number()); });
}

}  // namespace wireproof::mux

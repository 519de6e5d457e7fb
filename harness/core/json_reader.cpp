#include "harness/core/json_reader.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "harness/core/error.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

namespace ondemand = simdjson::ondemand;

// Making these costs as much as reading a short text, so each thread keeps a set for those. A
// fuzzer must find no state that outlives an input.
struct JsonBuffers {
  ondemand::parser parser;
  std::string padded;
};

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::size_t kShortJsonBytes = 0;
#else
constexpr std::size_t kShortJsonBytes = 16U << 10U;
#endif

std::string_view token_of(ondemand::value& json) {
  std::string_view token = json.raw_json_token();
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!token.empty() && is_space(token.back())) token.remove_suffix(1);
  return token;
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

// Each `read` is false once there is a problem. `out` holds null, or is itself null to only check.
class JsonWalk {
 public:
  JsonWalk(JsonBuffers& buffers, JsonDepths depths)
      : parser_(buffers.parser), padded_(buffers.padded), depths_(depths) {}

  std::expected<JsonDocument, JsonProblem> run(std::string_view text) && {
    // Inside an array, a scalar document reads like any other value.
    padded_.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
    padded_.assign("[").append(text).append("]").append(simdjson::SIMDJSON_PADDING, ' ');
    if (read_document()) return std::move(result_);
    if (!is_utf8(text)) problem_ = {Kind::malformed, first_invalid_utf8(text), "not UTF-8"};
    return std::unexpected(problem_);
  }

 private:
  using Kind = JsonProblem::Kind;
  static constexpr simdjson::error_code kOk = simdjson::SUCCESS;

  bool fail(Kind kind, std::string_view message) {
    problem_ = {kind, offset_, message};
    return false;
  }

  bool fail_syntax() { return fail(Kind::malformed, "bad JSON syntax at or after this value"); }

  bool fail_string(const char* content) {
    const auto start = static_cast<std::size_t>(content - padded_.data());
    if (has_wellformed_escapes(std::string_view(padded_).substr(start))) {
      return fail(Kind::lone_surrogate, "a string has a lone surrogate");
    }
    return fail(Kind::malformed, "a string has a bad escape");
  }

  bool read_document() {
    ondemand::document document;
    ondemand::array documents;
    const std::size_t length = padded_.size() - simdjson::SIMDJSON_PADDING;
    if (parser_.iterate(padded_.data(), length, padded_.size()).get(document) != kOk ||
        document.get_array().get(documents) != kOk) {
      return fail(Kind::malformed, "a string is unclosed or has a control character");
    }
    std::size_t count = 0;
    for (auto element : documents) {
      if (!read_element(element, 0, count++ == 0 ? &result_.value : nullptr)) return false;
    }
    const bool is_at_end = document.current_location().error() != kOk;
    return (count == 1 && is_at_end) || fail(Kind::malformed, "not exactly one JSON document");
  }

  bool read_element(simdjson::simdjson_result<ondemand::value> element, std::size_t depth,
                    Value* out) {
    ondemand::value json;
    return std::move(element).get(json) == kOk ? read(json, depth, out) : fail_syntax();
  }

  bool read(ondemand::value& json, std::size_t depth, Value* out) {
    const char* start = json.raw_json_token().data();
    offset_ = static_cast<std::size_t>(start - padded_.data()) - 1;
    if (depth > depths_.most) return fail(Kind::too_deep, "nested too deeply");
    switch (*start) {
      case '{':
        return read_object(json, depth, out);
      case '[':
        return read_array(json, depth, out);
      case '"':
        return read_string(json, start + 1, out);
      case 't':
      case 'f':
        if (out != nullptr) out->emplace(*start == 't');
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
    if (depth >= depths_.kept) entries = nullptr;
    for (auto member : object) {
      ondemand::field field;
      if (std::move(member).get(field) != kOk) return fail_syntax();
      const char* raw_key = field.key().raw();
      std::string_view key;
      if (field.unescaped_key().get(key) != kOk) return fail_string(raw_key);
      Value* value = nullptr;
      if (entries != nullptr) {
        entries->reserve(4);
        value = &entries->emplace_back(Value::Entry{std::string(key), {}}).value;
      }
      if (!read(field.value(), depth + 1, value)) return false;
    }
    return true;
  }

  bool read_array(ondemand::value& json, std::size_t depth, Value* out) {
    ondemand::array array;
    if (json.get_array().get(array) != kOk) return fail_syntax();
    Value::Array* items = out != nullptr ? &out->edit_items() : nullptr;
    if (depth >= depths_.kept) items = nullptr;
    for (auto element : array) {
      Value* item = items != nullptr ? &items->emplace_back() : nullptr;
      if (!read_element(element, depth + 1, item)) return false;
    }
    return true;
  }

  bool read_string(ondemand::value& json, const char* content, Value* out) {
    std::string_view text;
    if (json.get_string().get(text) != kOk) return fail_string(content);
    if (out != nullptr) out->emplace(text);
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
    if (number == 0 && token.starts_with('-') && !result_.negative_zero)
      result_.negative_zero = offset_;
    if (std::isinf(number) && !result_.overflow) result_.overflow = offset_;
    if (out == nullptr) return true;
    std::int64_t integer = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), integer);
    const bool is_integer = error == std::errc() && end == token.end() && token != "-0";
    is_integer ? out->emplace(integer) : out->emplace(number);
    return true;
  }

  ondemand::parser& parser_;
  std::string& padded_;
  JsonDepths depths_;
  std::size_t offset_ = 0;
  JsonDocument result_;
  JsonProblem problem_;
};

// simdjson does not say where a document goes wrong, and nlohmann_json does.
std::string explain_bad_json(std::string_view text) {
  struct Explainer : nlohmann::detail::json_sax_acceptor<nlohmann::json> {
    std::string cause = "not one JSON document";
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) {
      std::string_view what = error.what();
      const std::size_t dash = what.find(" - ");
      what.remove_prefix(dash != std::string_view::npos ? dash + 3 : what.find(' ') + 1);
      cause =
          fmt::format("bad JSON at character {}: {}", position, printable(abbreviate(what, 160)));
      return false;
    }
  } explainer;
  nlohmann::json::sax_parse(text, &explainer);
  return explainer.cause;
}

}  // namespace

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::expected<JsonDocument, JsonProblem> read_json(std::string_view text, JsonDepths depths) {
  if (text.size() < kShortJsonBytes) {
    thread_local JsonBuffers kept;
    return JsonWalk(kept, depths).run(text);
  }
  JsonBuffers fresh;
  return JsonWalk(fresh, depths).run(text);
}

Value parse_json(std::string_view text) {
  auto document = read_json(text);
  if (document && !document->overflow) return std::move(document->value);
  if (!document && document.error().kind == JsonProblem::Kind::too_deep) {
    throw Error(fmt::format("JSON is nested more than {} deep", kMaxValueDepth));
  }
  throw Error(explain_bad_json(text));
}

}  // namespace wireproof

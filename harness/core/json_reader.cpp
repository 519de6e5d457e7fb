#include <fmt/core.h>
#include <simdjson.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "harness/core/error.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

namespace ondemand = simdjson::ondemand;

Value read_json_number(ondemand::value json) {
  const std::string_view token = trim(json.raw_json_token());
  const double real = json.get_double();
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), integer);
  if (error == std::errc() && end == token.end() && token != "-0") return integer;
  return real;
}

Value read_json(ondemand::value json, std::size_t depth) {
  if (depth > kMaxValueDepth) {
    throw Error(fmt::format("JSON is nested more than {} deep", kMaxValueDepth));
  }
  Value value;
  switch (json.type().value()) {
    case ondemand::json_type::array: {
      Value::Array& items = value.edit_items();
      for (auto item : json.get_array()) items.push_back(read_json(item.value(), depth + 1));
      return value;
    }
    case ondemand::json_type::object: {
      Value::Map& entries = value.edit_entries();
      entries.reserve(4);
      for (auto field : json.get_object()) {
        std::string key(field.unescaped_key().value());
        entries.push_back({std::move(key), read_json(field.value().value(), depth + 1)});
      }
      return value;
    }
    case ondemand::json_type::number:
      return read_json_number(json);
    case ondemand::json_type::string:
      return json.get_string().value();
    case ondemand::json_type::boolean:
      return json.get_bool().value();
    default:
      if (trim(json.raw_json_token()) != "null")
        throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
      return value;
  }
}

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

Value parse_json(std::string_view text) {
  // Inside an array, a scalar document reads like any other value.
  std::string padded;
  padded.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
  padded.append("[").append(text).append("]");
  const std::size_t length = padded.size();
  padded.append(simdjson::SIMDJSON_PADDING, ' ');
  try {
    ondemand::parser parser;
    ondemand::document document = parser.iterate(padded.data(), length, padded.size());
    Value value;
    std::size_t count = 0;
    for (auto item : document.get_array()) {
      value = read_json(item.value(), 0);
      ++count;
    }
    if (count == 1 && document.current_location().error() != simdjson::SUCCESS) return value;
  } catch (const simdjson::simdjson_error&) {
    throw Error(explain_bad_json(text));
  }
  throw Error(explain_bad_json(text));
}

}  // namespace wireproof

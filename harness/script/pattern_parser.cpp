#include <algorithm>
#include <cctype>

#include "harness/core/error.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/script/pattern.h"

// A pattern is rewritten as JSON, with its open parts under these keys, for the JSON library to
// parse.
namespace wireproof {
namespace {

constexpr std::string_view kOpenPart = "$?";
constexpr std::string_view kMoreKeys = "$...";

std::size_t json_string_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::size_t path_length(std::string_view text) {
  std::size_t length = name_length(text);
  while (length > 0 && text.substr(length).starts_with('.') &&
         name_length(text.substr(length + 1)) > 0) {
    length += 1 + name_length(text.substr(length + 1));
  }
  return length;
}

// Rewrites the token that starts `text`, and returns its length.
std::size_t rewrite_token(std::string_view text, std::string& json) {
  const auto open_part = [&](std::string_view token) {
    json.append("{\"").append(kOpenPart).append("\":[\"").append(token) += '"';
    return token.size();
  };
  std::size_t length = 1;
  if (text[0] == '$' || text[0] == '?') {
    length += text[0] == '$' ? path_length(text.substr(1)) : name_length(text.substr(1));
    if (length == 1) throw Error(std::string("a name must follow ") + text[0]);
    const bool is_call = text[0] == '$' && text.substr(length).starts_with('(');
    length = open_part(text.substr(0, length + (is_call ? 1 : 0)));
    if (!is_call) {
      json += "]}";
    } else if (!trim(text.substr(length)).starts_with(')')) {
      json += ',';
    }
  } else if (text[0] == '_') {
    open_part("_");
    json += "]}";
  } else if (text[0] == ')') {
    json += "]}";
  } else if (text.starts_with("...")) {
    length = 3;
    json.append("\"").append(kMoreKeys).append("\":true");
  } else {
    length = text[0] == '"' ? json_string_length(text)
                            : std::min(text.find_first_of("\"$?_).", 1), text.size());
    json += text.substr(0, length);
  }
  return length;
}

Pattern to_pattern(Value json);

Pattern open_part_to_pattern(Value::Array parts) {
  const std::string token = parts.empty() ? "" : parts[0].text();
  if (token == "_") return {};
  if (token.size() < 2) throw Error("a key cannot be \"$?\"; write the map with \"$map\"");
  if (token[0] == '?') return {.kind = Pattern::Kind::capture, .name = token.substr(1)};
  if (!token.ends_with('(')) return {.kind = Pattern::Kind::variable, .name = token.substr(1)};
  Pattern call{.kind = Pattern::Kind::call, .name = token.substr(1, token.size() - 2)};
  for (std::size_t i = 1; i < parts.size(); ++i)
    call.children.push_back(to_pattern(std::move(parts[i])));
  return call;
}

Pattern to_pattern(Value json) {
  Pattern pattern{.kind = json.is_array() ? Pattern::Kind::array : Pattern::Kind::map};
  if (json.is_array()) {
    for (Value& item : json.edit_items()) pattern.children.push_back(to_pattern(std::move(item)));
  } else if (json.is_map()) {
    for (auto& [key, member] : json.edit_entries()) {
      if (key == kOpenPart) return open_part_to_pattern(std::move(member.edit_items()));
      if (key == kMoreKeys) {
        pattern.allows_more_keys = true;
      } else {
        pattern.keys.push_back(std::move(key));
        pattern.children.push_back(to_pattern(std::move(member)));
      }
    }
  } else {
    return Pattern::literal(std::move(json));
  }
  return pattern;
}

}  // namespace

std::size_t name_length(std::string_view text) {
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return 0;
  const auto* end = std::ranges::find_if_not(
      text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  return static_cast<std::size_t>(end - text.begin());
}

Pattern parse_pattern(std::string_view text) {
  std::string json;
  json.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) rest.remove_prefix(rewrite_token(rest, json));
  if (json.size() == text.size()) return {.kind = Pattern::Kind::json, .value = parse_json(json)};
  try {
    return to_pattern(parse_json(json));
  } catch (const Error& error) {
    // The position is one in the rewritten text.
    const std::string_view what = error.what();
    if (!what.starts_with("bad JSON")) throw;
    throw Error("bad value" + std::string(what.substr(what.find(':'))));
  }
}

}  // namespace wireproof

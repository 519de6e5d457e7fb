#include "harness/candidate/adapter_json.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/protocol.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

void append_exact(std::string& line, const Value& value, const Layer* carrier) {
  if (carrier == nullptr) return append_json(line, value, JsonStyle::exact);
  line += R"({"$cbor":")";
  append_hex(line, carrier->encode_unchecked(value));
  line += "\"}";
}

void append_fields(std::string& line, const Value& fields, const Layer* carrier) {
  if (!fields.is_map()) return append_json(line, fields, JsonStyle::plain);
  line += '{';
  for (const auto& [key, field] : fields.entries()) {
    if (line.back() != '{') line += ',';
    append_json_text(line, key);
    line += ':';
    if (key == "value") {
      append_exact(line, field, carrier);
    } else if (key == "items" || key == "steps") {
      line += '[';
      for (const Value& element : field.items()) {
        if (line.back() != '[') line += ',';
        (key == "items" ? append_exact : append_fields)(line, element, carrier);
      }
      line += ']';
    } else {
      append_json(line, field, JsonStyle::plain);
    }
  }
  line += '}';
}

// Many line readers also end a line at these characters.
void escape_line_separators(std::string& line) {
  for (const auto& [separator, escape] :
       {std::pair<std::string_view, std::string_view>{"\u0085", "\\u0085"},
        {"\u2028", "\\u2028"},
        {"\u2029", "\\u2029"}}) {
    std::string escaped;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = line.find(separator, done)) != std::string::npos;
         done = at + separator.size()) {
      escaped.append(line, done, at - done).append(escape);
    }
    if (done > 0) line = std::move(escaped.append(line, done));
  }
}

Value read_carried(const Value& hex) {
  const Layer& carrier = find_layer("pi-cbor");
  Result<Value> value = carrier.decode(from_hex(hex.text()), highest_limits(carrier));
  if (!value) throw Error(fmt::format("\"$cbor\" holds {}", value.error().message));
  return std::move(*value);
}

void expand_exact(Value& value) {
  if (value.is_array()) {
    for (Value& item : value.edit_items()) expand_exact(item);
    return;
  }
  if (!value.is_map()) return;
  Value::Map& entries = value.edit_entries();
  const std::string_view tag = entries.size() == 1 ? std::string_view(entries[0].key) : "";
  if ((tag == "$bytes" || tag == "$float" || tag == "$cbor") && entries[0].value.is_text()) {
    value = tag == "$cbor" ? read_carried(entries[0].value) : read_notation(value);
    return;
  }
  if (tag == "$map" && entries[0].value.is_array()) {
    Value::Map pairs;
    pairs.reserve(entries[0].value.items().size());
    for (Value& pair : entries[0].value.edit_items()) {
      if (pair.items().size() != 2 || !pair.at(0).is_text())
        throw Error("\"$map\" needs [text, value] pairs");
      pairs.push_back({pair.at(0).text(), std::move(pair.edit_items()[1])});
    }
    entries = std::move(pairs);
  }
  for (Value::Entry& entry : entries) expand_exact(entry.value);
}

void expand_fields(Value& fields) {
  if (!fields.is_map()) return;
  for (auto& [key, field] : fields.edit_entries()) {
    if (key == "value" || key == "items") expand_exact(field);
    if (key != "steps" || !field.is_array()) continue;
    for (Value& step : field.edit_items()) expand_fields(step);
  }
}

// JavaScript and Python write half a surrogate pair as an escape, which no UTF-8 text can hold.
std::string without_lone_surrogates(std::string_view line) {
  constexpr std::size_t kEscapeSize = 6;
  std::string mended(line);
  const auto is_half = [&](std::size_t at, std::string_view digits) {
    return at + kEscapeSize <= line.size() && line.substr(at, 2) == "\\u" &&
           std::string_view("dD").contains(line[at + 2]) && digits.contains(line[at + 3]);
  };
  for (std::size_t at = line.find('\\'); at != std::string_view::npos;
       at = line.find('\\', at + 2)) {
    if (is_half(at, "89abAB") && is_half(at + kEscapeSize, "cdefCDEF")) {
      at += kEscapeSize;
    } else if (is_half(at, "89abcdefABCDEF")) {
      mended.replace(at, kEscapeSize, "\\ufffd");
    }
  }
  return mended;
}

}  // namespace

std::string write_adapter_line(const Value& fields, const Layer* carrier) {
  std::string line;
  // Enough for a line that is mostly one huge text, which then is never copied.
  line.reserve(measure(fields).string_bytes + 256);
  append_fields(line, fields, carrier);
  escape_line_separators(line);
  line += '\n';
  return line;
}

Value read_adapter_line(std::string_view line) {
  Value fields = line.contains('\\') ? parse_json(without_lone_surrogates(line)) : parse_json(line);
  if (!fields.is_map()) throw Error("not a JSON object");
  expand_fields(fields);
  return fields;
}

}  // namespace wireproof

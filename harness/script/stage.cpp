#include "harness/script/stage.h"

#include <algorithm>
#include <cctype>

namespace wireproof {

Value start_request(const Role& role, std::string_view url, const Limits& limits) {
  return overlaid(Value::map({{"url", url}, {"limits", limits}}), role.start_fields);
}

Value overlaid(Value base, const Value& changes) {
  for (const auto& [key, value] : changes.entries()) base.set(key, value);
  return base;
}

Value upgrade_headers(const Value& start_fields, const Value& open_options) {
  Value headers = Value::map();
  for (const Value* source : {&start_fields, &open_options}) {
    for (auto [name, text] : (*source)["headers"].entries()) {
      std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
      headers.set(name, std::move(text));
    }
  }
  return headers;
}

}  // namespace wireproof

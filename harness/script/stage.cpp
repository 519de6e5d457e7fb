#include "harness/script/stage.h"

#include "harness/core/text.h"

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
    for (const auto& [name, text] : (*source)["headers"].entries())
      headers.set(lower_case(name), text);
  }
  return headers;
}

}  // namespace wireproof

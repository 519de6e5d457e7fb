#include "fuzzers/generators/sample.h"

#include <fmt/core.h>

#include "fuzzers/generators/values.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof::generators {

Vector start_vector(const Layer& layer, Operation operation, const Sample& sample) {
  return {.layer = &layer,
          .operation = operation,
          .rules = sample.label.rules,
          .reason = sample.label.reason,
          .verdict = sample.valid ? Verdict::accept : Verdict::reject,
          .limits = sample.limits};
}

void set_limit(Limits& limits, const LimitSpec& limit, std::size_t amount) {
  if (!std::cmp_equal(amount, limit.standard)) limits.set(limit.name, amount);
}

std::string break_keys(Choices& choices, Value& map, std::string_view optional_key,
                       std::initializer_list<std::string_view> plausible_keys) {
  std::vector<std::string> required;
  for (const Value::Entry& entry : map.entries()) {
    // Without its type, a message would break another rule.
    if (entry.key != optional_key && entry.key != "type") required.push_back(entry.key);
  }
  const std::string own = choices.pick(required);
  std::string extra(choices.among(plausible_keys));
  if (choices.one_in(4)) extra = static_cast<char>(own[0] - 'a' + 'A') + own.substr(1);
  if (map.has(extra) || choices.one_in(4)) extra = random_new_key(choices, map);
  if (extra == optional_key) extra += '_';
  const std::string shown = printable(preview(extra));

  if (choices.one_in(3)) {
    map.set(extra, choices.one_in(2) ? Value(random_name(choices)) : Value());
    return fmt::format("has the extra key {}", shown);
  }
  const Value member = map[own];
  map.erase(own);
  if (!choices.one_in(2)) return fmt::format("lacks the key \"{}\"", own);
  map.set(extra, member);
  return fmt::format("has the key {} in place of \"{}\"", shown, own);
}

}  // namespace wireproof::generators

#include "harness/mux/json_reader.h"

#include <algorithm>
#include <cmath>

#include "harness/core/text.h"

namespace wireproof::mux {
namespace {

bool is_lossy(double number) {
  return !std::isfinite(number) || (number == 0 && std::signbit(number));
}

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
  auto document = read_json(text, {.most = kMaxJsonDepth, .kept = kept_depth});
  if (document) return std::move(*document);
  const JsonProblem& problem = document.error();
  const bool is_malformed = problem.kind == JsonProblem::Kind::malformed;
  return std::unexpected(Fault{is_malformed ? "mux.frame.json" : kJsonCornersRule, problem.offset,
                               std::string(problem.message)});
}

bool has_json_corner(const Value& value) { return any_part(value, is_corner_part); }

bool is_json(const Value& value) { return !any_part(value, is_foreign_part); }

bool is_lossless_json(const Value& value) {
  return is_json(value) &&
         !any_part(value, [](const Value& part, std::size_t) { return is_lossy(part.number()); });
}

}  // namespace wireproof::mux

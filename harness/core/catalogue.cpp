#include "harness/core/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "harness/core/embedded.h"
#include "harness/core/error.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::array<std::string_view, 3> kLevelNames = {"must", "should", "either"};

std::vector<Rule> load_rules() {
  std::vector<Rule> rules;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.ends_with("/rules.jsonl")) continue;
    for_each_line(file.text, file.path, [&](std::string_view line, std::size_t /*number*/) {
      const Value json = parse_json(line);
      const auto* level = std::ranges::find(kLevelNames, json["level"].text());
      if (level == kLevelNames.end()) throw Error("the level must be must, should or either");
      rules.push_back({json["id"].text(), static_cast<Level>(level - kLevelNames.begin()),
                       json["statement"].text()});
    });
  }
  return rules;
}

}  // namespace

std::string_view name_of(Level level) { return kLevelNames.at(static_cast<std::size_t>(level)); }

std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules = load_rules();
  return rules;
}

const Rule* find_rule(std::string_view id) {
  static const auto by_id = [] {
    std::unordered_map<std::string_view, const Rule*> index;
    for (const Rule& rule : all_rules()) index.emplace(rule.id, &rule);
    return index;
  }();
  const auto found = by_id.find(id);
  return found != by_id.end() ? found->second : nullptr;
}

void check_rule_id(std::string_view id) {
  if (find_rule(id) == nullptr) {
    throw Error(
        fmt::format("there is no rule {}; `wireproof list --rules` shows them", preview(id, 80)));
  }
}

bool is_advisory(std::string_view id) {
  const Rule* rule = find_rule(id);
  return rule != nullptr && rule->level == Level::should;
}

}  // namespace wireproof

#include <fmt/core.h>

#include <algorithm>

#include "harness/cli/common_options.h"
#include "harness/core/catalogue.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof {
namespace {

constexpr std::size_t kMostCasesOfARule = 12;
constexpr std::size_t kMostRowsExplained = 200;

void explain_rule(const Rule& rule, const Suite& suite) {
  std::string ids;
  std::size_t count = 0;
  for (const Case& each : suite.cases()) {
    if (std::ranges::find(each.rules, rule.id) == each.rules.end()) continue;
    if (++count <= kMostCasesOfARule) ids += each.id + '\n';
  }
  if (count > kMostCasesOfARule) ids += fmt::format("and {} more", count - kMostCasesOfARule);
  print(fmt::format("{} ({})\n", rule.id, name_of(rule.level)) +
        format_details({{"rule", rule.statement}, {"cases", std::string(trim(ids))}}));
}

std::string describe_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps) {
    text += step.chunk ? "push " + counted(step.chunk->size(), "byte") : "end";
    for (const Value& item : step.items) text += " -> " + preview(item);
    text += step.fails ? " -> fails\n" : "\n";
  }
  return std::string(trim(text));
}

void add_vector_details(const Vector& vector, std::vector<Detail>& details) {
  details.push_back(
      {"input", fmt::format("{}.{}", vector.layer->name(), name_of(vector.operation))});
  if (!vector.limits.entries().empty()) details.push_back({"limits", to_json(vector.limits)});
  details.push_back({"verdict", std::string(name_of(vector.verdict))});
  if (vector.value) details.push_back({"value", printable(preview(*vector.value))});
  if (!vector.steps.empty()) details.push_back({"steps", printable(describe_steps(vector.steps))});
  if (vector.operation == Operation::encode && !vector.bytes) return;
  const auto rows =
      annotate_bytes(*vector.layer, vector.wire_bytes(), vector.limits, kMostRowsExplained);
  details.push_back({"bytes", format_rows(rows)});
}

void explain_case(const Case& explained) {
  std::vector<Detail> details = {{"case", printable(explained.reason)},
                                 {"source", printable(explained.source)}};
  for (const std::string& id : explained.rules) {
    const Rule& rule = *find_rule(id);
    details.push_back(
        {"rule", fmt::format("{} ({}): {}", rule.id, name_of(rule.level), rule.statement)});
  }
  if (explained.script) {
    std::string lines(explained.text);
    std::erase(lines, '\r');
    details.push_back({"role", std::string(explained.script->role->name)});
    details.push_back({"script", printable(lines)});
  } else {
    add_vector_details(explained.vector(), details);
  }
  print(explained.id + '\n' + format_details(details));
}

struct ExplainCommand {
  std::string id;
  SuiteOptions suite_options;

  int run() const {
    const Suite suite = suite_options.load();
    if (const Rule* rule = find_rule(id)) {
      explain_rule(*rule, suite);
    } else if (const Case* explained = suite.find(id)) {
      explain_case(*explained);
    } else {
      throw Error(fmt::format(
          "there is no rule or case {}; `wireproof list` and `wireproof list --rules` show them",
          shell_quote(id)));
    }
    return kExitOk;
  }
};

}  // namespace

void add_explain_command(Command& program) {
  Command command = program.add("explain", "Show a rule, or a case with its annotated bytes",
                                "  wireproof explain pi.cbor.depth");
  const auto explain = std::make_shared<ExplainCommand>();
  command.option("ID", "", explain->id, "A rule or a case").required();
  explain->suite_options.add_to(command);
  command.action([explain] { return explain->run(); });
}

}  // namespace wireproof

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/cli/common_options.h"
#include "harness/core/catalogue.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

struct ListCommand {
  std::vector<std::string> globs;
  bool rules = false;
  bool json = false;
  SuiteOptions suite_options;

  int run() const {
    const Suite suite = suite_options.load();
    // Rule ids have dots where case ids have slashes.
    const auto names_rules = [](const std::string& glob) {
      return glob.contains('.') && !glob.contains('/');
    };
    if (rules || (!globs.empty() && std::ranges::all_of(globs, names_rules))) {
      list_rules(suite);
    } else {
      for (const Case* each : suite.select(globs)) list_case(*each);
    }
    return kExitOk;
  }

  void list_case(const Case& each) const {
    if (!json) return print(fmt::format("{:<60} {}\n", each.id, fmt::join(each.rules, " ")));
    print(to_json(Value::map({{"id", each.id},
                              {"kind", each.script ? "script" : "vector"},
                              {"rules", Value::Array(each.rules.begin(), each.rules.end())},
                              {"reason", printable(each.reason)},
                              {"source", printable(each.source)}})) +
          '\n');
  }

  void list_rules(const Suite& suite) const {
    std::map<std::string_view, std::size_t> counts;
    for (const Case& each : suite.cases()) {
      for (const std::string& rule : each.rules) ++counts[rule];
    }
    bool found = false;
    for (const Rule& rule : all_rules()) {
      const auto matches_rule = [&](const std::string& glob) {
        return glob_matches(glob, rule.id);
      };
      if (!globs.empty() && std::ranges::none_of(globs, matches_rule)) continue;
      found = true;
      print(json ? to_json(Value::map({{"id", rule.id},
                                       {"level", name_of(rule.level)},
                                       {"cases", counts[rule.id]},
                                       {"statement", rule.statement}})) +
                       '\n'
                 : fmt::format("{:<34} {:<6} {:>4}  {}\n", rule.id, name_of(rule.level),
                               counts[rule.id], rule.statement));
    }
    if (!found) throw Error("no rule matches; `wireproof list --rules` shows them all");
  }
};

}  // namespace

void add_list_command(Command& program) {
  Command command = program.add("list", "List cases, or rules with their number of cases",
                                "  wireproof list 'pi/server/cancel/*'\n  wireproof list --rules\n "
                                " wireproof list 'pi.cbor.*'");
  const auto list = std::make_shared<ListCommand>();
  command.option("GLOB", "", list->globs, "Case ids or rule ids (default: all cases)");
  command.flag("--rules", list->rules, "List rules");
  command.flag("--json", list->json, "Print one JSON object a line");
  list->suite_options.add_to(command);
  command.action([list] { return list->run(); });
}

}  // namespace wireproof

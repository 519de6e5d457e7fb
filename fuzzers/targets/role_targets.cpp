#include <fmt/core.h>

#include "fuzzers/inputs/action_format.h"
#include "fuzzers/targets/target.h"
#include "harness/script/player.h"
#include "reports/details.h"

namespace wireproof::fuzz {
namespace {

// The reference and the monitor are written apart, so each checks the other.
void play_on_reference(const scenarios::Scenario& scenario, std::string_view input) {
  const std::string text = scenario.script(input, [](std::string_view) { return true; }, "fuzz");
  if (const auto defect = judge_script_in_memory(parse_scripts(text, "fuzz.script").at(0))) {
    throw BrokenInvariant(fmt::format("the reference keeps {}\n{}{}", defect->rule,
                                      format_details(details_of(*defect, "", "")), text));
  }
}

}  // namespace

std::vector<Target> role_targets() {
  std::vector<Target> targets;
  for (const scenarios::Scenario& scenario : scenarios::all_scenarios()) {
    targets.push_back(
        {.name = std::string(scenario.role->name),
         .format = std::make_shared<ActionFormat>(),
         .run = [&scenario](std::string_view input) { play_on_reference(scenario, input); },
         .scenario = &scenario});
  }
  return targets;
}

}  // namespace wireproof::fuzz

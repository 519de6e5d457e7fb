#include "fuzzers/scenarios/scenario.h"

#include <fmt/core.h>

#include <algorithm>

#include "scenario_list.h"

namespace wireproof::scenarios {

#define WIREPROOF_DECLARE(name)           \
  namespace name {                        \
  std::string write_scenario(Plan& plan); \
  }
WIREPROOF_SCENARIOS(WIREPROOF_DECLARE)
#undef WIREPROOF_DECLARE

std::string Scenario::script(std::string_view input, const Offers& offers,
                             std::string_view id) const {
  using generators::Choices;
  std::vector<Choices> actions;
  for (std::size_t at = kRecordBytes; at < input.size() && actions.size() < kMostActions;
       at += kRecordBytes) {
    actions.push_back(Choices::from_bytes(input.substr(at, kRecordBytes)));
  }
  Plan plan{Choices::from_bytes(input.substr(0, kRecordBytes)), actions, offers};
  return fmt::format("role {}\n\ncase {}\nwhy The fuzzer made this sequence of actions.\n{}",
                     role->name, id, write(plan));
}

std::span<const Scenario> all_scenarios() {
  static const std::vector<Scenario> kScenarios = [] {
    std::vector<Scenario> scenarios;
    [[maybe_unused]] const auto add = [&](std::string role, Writer write) {
      std::ranges::replace(role, '_', '-');
      scenarios.push_back({&find_role(role), write});
    };
#define WIREPROOF_ADD(name) add(#name, name::write_scenario);
    WIREPROOF_SCENARIOS(WIREPROOF_ADD)
#undef WIREPROOF_ADD
    return scenarios;
  }();
  return kScenarios;
}

}  // namespace wireproof::scenarios

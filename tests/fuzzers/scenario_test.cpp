#include "fuzzers/scenarios/scenario.h"

#include <gtest/gtest.h>

#include "harness/script/player.h"
#include "reports/details.h"

namespace wireproof::scenarios {
namespace {

TEST(Scenarios, TheReferencePassesRandomOnes) {
  for (const Scenario& scenario : all_scenarios()) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      auto choices = generators::Choices::from_seed(seed);
      Bytes input(seed * kRecordBytes, '\0');
      for (char& byte : input) byte = static_cast<char>(choices.bits(8));
      const std::string text =
          scenario.script(input, [&](std::string_view) { return seed % 4 != 0; }, "random");
      const auto defect = judge_script_in_memory(parse_scripts(text, "random.script").at(0));
      if (defect) FAIL() << text << format_details(details_of(*defect, defect->message, ""));
    }
  }
}

}  // namespace
}  // namespace wireproof::scenarios

#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/generators/choices.h"
#include "harness/core/protocol.h"

// A stateful fuzzer's input is a row of records: one for the set-up, then one for each action. The
// fuzzers insert, drop, repeat and splice whole records, so an action must make sense anywhere.
namespace wireproof::scenarios {

// A choice among up to 256 takes one byte. For a large random value, use Choices::from_seed.
constexpr std::size_t kRecordBytes = 24;
constexpr std::size_t kMostActions = 600;

// Whether the candidate has a capability.
using Offers = std::function<bool(std::string_view)>;

struct Plan {
  generators::Choices setup;
  // The first choice of each must be its kind, in one byte.
  std::span<generators::Choices> actions;
  Offers offers;
};

// The file fuzzers/scenarios/pi_server_scenario.cpp gives the role pi-server a fuzz target by
// defining `std::string wireproof::scenarios::pi_server::write_scenario(Plan& plan)`.
//
// It returns the lines of one case after `case` and `why`: `rules`, any `limit`, one mode of
// `deliver`, then the events. Every correct candidate must pass them, whatever the plan.
using Writer = std::string (*)(Plan& plan);

struct Scenario {
  const Role* role;
  Writer write;

  // A script file with one case.
  std::string script(std::string_view input, const Offers& offers, std::string_view id) const;
};

std::span<const Scenario> all_scenarios();

}  // namespace wireproof::scenarios

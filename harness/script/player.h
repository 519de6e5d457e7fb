#pragma once

#include <functional>
#include <optional>

#include "harness/core/result.h"
#include "harness/script/script.h"
#include "harness/script/stage.h"

namespace wireproof {

struct PlayOptions {
  Delivery delivery = Delivery::whole;
  bool fixture = true;  // see MonitorConfig
  std::function<void(std::uint32_t)> note_feature{};
};

struct Playback {
  std::optional<Defect> defect{};
  Value variables{};  // as they were at the end
  bool had_sends_to_join = false;
};

// Plays the script once, under the protocol's monitor. Throws Error if the script is at fault.
Playback play(const Script& script, Stage& stage, const PlayOptions& options = {});

// One play on a fresh stage that has these limits.
using PlayOnce = std::function<Playback(const Limits& limits, Delivery delivery)>;

// Plays the script in each of its deliveries, and gives the first failure, or else the first
// warning. `timers` are those of the script's that the candidate can take.
std::optional<Defect> judge_script(const Script& script, const Limits& timers,
                                   const PlayOnce& play_once);

// The same, against an endpoint in this process: the role's reference, unless `make` is given.
std::optional<Defect> judge_script_in_memory(const Script& script,
                                             const EndpointFactory& make = {});

}  // namespace wireproof

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/mux/frame.h"

// What the fixture of docs/mux-roles.md is asked to do. The reference host does it, and the monitor
// works out what may come of it.
namespace wireproof::mux {

// An error frame's error, but for its message.
struct Failure {
  std::string code;
  Value details = Value::map();
};

enum class StepKind : std::uint8_t { yield, read, echo, wait, open, finally, release, fail };

struct FixtureStep {
  StepKind kind = StepKind::yield;
  std::string name{};  // a gate, or the code to fail with
  ItemValue value{};   // to yield, or the details to fail with, which a plain exception lacks
};

struct CallPlan {
  std::string endpoint{};
  // False if the fixture leaves the call's outcome open: the rest is then the reference's choice.
  bool is_specified = true;
  std::optional<Failure> refusal{};
  std::optional<std::string> opening_gate{};
  bool takes_only_text = false;
  std::vector<FixtureStep> steps{};

  bool takes(const ItemValue& item) const { return !takes_only_text || (item && item->is_text()); }
  Failure refused_item() const;
};

CallPlan plan_call(const Value& open_frame);

}  // namespace wireproof::mux

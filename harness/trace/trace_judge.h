#pragma once

#include <span>

#include "harness/core/wire_reader.h"
#include "harness/trace/trace.h"

namespace wireproof {

// Shows a conversation between two real peers to their protocol's monitor.
class TraceJudge {
 public:
  using Observer = std::function<void(const Observation&, std::span<const Violation>)>;

  explicit TraceJudge(const TraceHeader& header, Observer observer = {});
  TraceJudge(const TraceJudge&) = delete;
  TraceJudge& operator=(const TraceJudge&) = delete;

  // The violations last until the next call.
  std::span<const Violation> judge(const TraceEvent& event);

 private:
  void observe(const Observation& observation);

  std::unique_ptr<Monitor> monitor_;
  WireReader reader_;
  Observer observer_;
  std::vector<Violation> found_;
  bool is_releasing_ = false;
};

}  // namespace wireproof

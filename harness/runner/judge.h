#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "harness/runner/suite.h"

namespace wireproof {

// One job's hold on a candidate. It is made, used and destroyed on that job's thread.
class Judge {
 public:
  using Sink = std::function<void(const Case&, CaseResult)>;

  virtual ~Judge() = default;

  virtual std::string candidate_name() const = 0;
  // Gives each case's result to the sink, in any order. Throws Error if judging cannot go on.
  virtual void judge(std::span<const Case* const> cases, const Sink& sink) = 0;
};

using JudgeFactory = std::function<std::unique_ptr<Judge>()>;

CaseResult result_of(const Case& judged, std::optional<Defect> defect);
CaseResult skipped(const Case& judged, std::string why);

}  // namespace wireproof

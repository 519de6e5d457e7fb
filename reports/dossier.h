#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/core/result.h"
#include "reports/campaign.h"

namespace wireproof {

// What one document shows: a run for each candidate, side by side, and fuzz campaigns.
struct Dossier {
  std::span<const Report> runs{};
  std::span<const CampaignReport> campaigns{};

  bool failed() const;
};

// The results that one rule is blamed for, or all those that pass unexpectedly.
struct Breach {
  std::string rule;  // empty for unexpected passes
  std::vector<const CaseResult*> results;

  bool fails() const { return fails_the_run(results.front()->outcome); }
};

// Failures first, then warnings; otherwise in the order of the cases.
std::vector<Breach> breaches_of(const Report& report);

}  // namespace wireproof

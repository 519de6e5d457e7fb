#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/core/result.h"

namespace wireproof {

// A finished fuzz campaign, as its campaign.json tells it.
struct CampaignReport {
  struct Sample {
    double seconds = 0;
    std::int64_t executions = 0;
    std::int64_t coverage = 0;
  };
  struct Finding {
    std::string file;
    std::string rule;
    Outcome outcome = Outcome::fail;
    std::string message;
    double seconds = 0;
  };

  std::string target{};
  std::string candidate{};
  std::string seed{};  // as text, since JavaScript would round it
  std::int64_t executions = 0;
  double seconds = 0;
  std::vector<Sample> samples{};
  std::vector<Finding> findings{};

  bool failed() const;
  // "120000 executions in 60 s, 2 findings"
  std::string summary() const;
};

}  // namespace wireproof

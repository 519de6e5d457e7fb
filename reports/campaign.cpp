#include "reports/campaign.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/text.h"

namespace wireproof {

bool CampaignReport::failed() const {
  return std::ranges::any_of(findings, fails_the_run, &Finding::outcome);
}

std::string CampaignReport::summary() const {
  return fmt::format("{} in {:.0f} s, {}",
                     counted(static_cast<std::size_t>(executions), "execution"), seconds,
                     counted(findings.size(), "finding"));
}

}  // namespace wireproof

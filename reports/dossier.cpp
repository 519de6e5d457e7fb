#include "reports/dossier.h"

#include <algorithm>
#include <map>

namespace wireproof {

bool Dossier::failed() const {
  return std::ranges::any_of(runs, &Report::failed) ||
         std::ranges::any_of(campaigns, &CampaignReport::failed);
}

std::vector<Breach> breaches_of(const Report& report) {
  std::vector<Breach> breaches;
  for (const bool warnings : {false, true}) {
    std::map<std::string, std::size_t> places;
    for (const CaseResult& result : report.cases) {
      if (warnings ? result.outcome != Outcome::warn : !fails_the_run(result.outcome)) continue;
      const std::string rule = result.defect ? result.defect->rule : "";
      const auto [place, is_new] = places.emplace(rule, breaches.size());
      if (is_new) breaches.push_back({rule, {}});
      breaches[place->second].results.push_back(&result);
    }
  }
  return breaches;
}

}  // namespace wireproof

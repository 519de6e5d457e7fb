#include "reports/annotations.h"

#include <fmt/core.h>

#include "harness/core/embedded.h"
#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof {
namespace {

constexpr std::size_t kMostAnnotationBytes = 4000;

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char character : printable(text)) {
    encoded += special.contains(character) ? fmt::format("%{:02X}", static_cast<int>(character))
                                           : std::string(1, character);
  }
  return encoded;
}

std::string annotation_property(std::string_view text) { return percent_encoded(text, "%\n:,"); }

// Only a case from the user's own files has a place in their repository.
std::string annotation_place(std::string_view source) {
  const std::size_t colon = source.rfind(':');
  const std::string_view file = source.substr(0, colon);
  if (colon == std::string_view::npos || !embedded_text(file).empty()) return "";
  return fmt::format(",file={},line={}", annotation_property(file),
                     annotation_property(source.substr(colon + 1)));
}

std::string annotation_line(bool fails, std::string_view title, std::string_view message,
                            std::string_view source = {}) {
  return fmt::format("::{} title={}{}::{}\n", fails ? "error" : "warning",
                     annotation_property(title), annotation_place(source),
                     percent_encoded(abbreviate(message, kMostAnnotationBytes), "%\n"));
}

}  // namespace

std::string github_annotations(const Dossier& dossier) {
  std::string lines;
  for (const Report& run : dossier.runs) {
    const std::string who = dossier.runs.size() > 1 ? run.candidate + ": " : "";
    for (const std::string& problem : run.problems)
      lines += annotation_line(true, who + "Wireproof", problem);
    for (const Breach& breach : breaches_of(run)) {
      const CaseResult& first = *breach.results.front();
      lines += annotation_line(
          breach.fails(),
          fmt::format("{}{} ({})", who, breach.rule.empty() ? "Unexpected pass" : breach.rule,
                      counted(breach.results.size(), "case")),
          first.id + '\n' + format_details(details_of(first, run)), first.source);
    }
  }
  for (const CampaignReport& campaign : dossier.campaigns) {
    for (const CampaignReport::Finding& finding : campaign.findings) {
      if (finding.outcome == Outcome::known_failure) continue;
      lines += annotation_line(fails_the_run(finding.outcome),
                               fmt::format("{} (fuzzing {})", finding.rule, campaign.target),
                               finding.message + '\n' + finding.file);
    }
  }
  return lines;
}

}  // namespace wireproof

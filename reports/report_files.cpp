#include "reports/report_files.h"

#include <fmt/core.h>

#include <array>

#include "harness/core/error.h"
#include "harness/core/text.h"
#include "reports/annotations.h"
#include "reports/html.h"
#include "reports/json_report.h"
#include "reports/junit.h"
#include "reports/markdown.h"

namespace wireproof {
namespace {

template <std::string (*write)(const Report&)>
std::string write_only_run(const Dossier& dossier) {
  if (dossier.runs.size() == 1 && dossier.campaigns.empty()) return write(dossier.runs.front());
  throw Error(fmt::format(
      "a JSON or JUnit report holds one run, and these files make {} and {}; use --html or "
      "--markdown. Reports merge when they name one candidate and have no case in common.",
      counted(dossier.runs.size(), "run"), counted(dossier.campaigns.size(), "campaign")));
}

}  // namespace

std::span<const ReportFormat> report_formats() {
  static constexpr auto kFormats = std::to_array<ReportFormat>({
      {"json", "Write a JSON report", write_only_run<json_report>},
      {"junit", "Write a JUnit XML report", write_only_run<junit_report>},
      {"html", "Write a self-contained HTML report", html_report},
      {"markdown", "Write a Markdown job summary", markdown_report},
      {"annotations", "Write annotations for GitHub Actions", github_annotations},
  });
  return kFormats;
}

}  // namespace wireproof

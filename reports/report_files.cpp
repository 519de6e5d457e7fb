#include "reports/report_files.h"

#include <array>

#include "reports/json_report.h"
#include "reports/junit.h"

namespace wireproof {

std::span<const ReportFormat> report_formats() {
  static constexpr auto kFormats = std::to_array<ReportFormat>({
      {"json", "Write a JSON report", json_report},
      {"junit", "Write a JUnit XML report", junit_report},
  });
  return kFormats;
}

}  // namespace wireproof

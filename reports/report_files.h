#pragma once

#include <span>
#include <string>

#include "harness/core/result.h"

namespace wireproof {

// A kind of report file, which `run` writes with --NAME FILE.
struct ReportFormat {
  std::string_view name;
  std::string_view help;
  std::string (*write)(const Report&);
};

std::span<const ReportFormat> report_formats();

}  // namespace wireproof

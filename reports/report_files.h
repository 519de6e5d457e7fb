#pragma once

#include <span>
#include <string>

#include "harness/core/result.h"
#include "reports/dossier.h"

namespace wireproof {

// A kind of report file, which `run` writes with --NAME FILE.
struct ReportFormat {
  std::string_view name;
  std::string_view help;
  // Throws Error if the format cannot hold the dossier.
  std::string (*write_dossier)(const Dossier&);

  std::string write(const Report& report) const { return write_dossier({.runs = {&report, 1}}); }
};

std::span<const ReportFormat> report_formats();

}  // namespace wireproof

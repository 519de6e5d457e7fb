#pragma once

#include <string>
#include <vector>

#include "harness/core/result.h"

namespace wireproof {

struct ReportFile {
  std::string path;
  Report report;
};

// Joins the reports that name the same candidate and have no case in common. A joined report that
// lacks one of its shards has that as a problem. Reports that stay apart under one name get their
// file's path added to it.
std::vector<Report> merge_reports(std::vector<ReportFile> files);

}  // namespace wireproof

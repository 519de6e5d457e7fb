#pragma once

#include <string>

#include "harness/core/result.h"

// reports/report.schema.json describes the format.
namespace wireproof {

constexpr int kReportFormat = 1;

Value defect_to_json(const Defect& defect);
Value result_to_json(const CaseResult& result, const Report& report);
// One case a line.
std::string json_report(const Report& report);

}  // namespace wireproof

#pragma once

#include <string>
#include <vector>

#include "harness/core/result.h"

// The evidence for a defect as labelled text, which every report shows in its own way.
namespace wireproof {

struct Detail {
  std::string_view label;
  std::string text;  // printable; may have several lines
};

// `reason` and `rerun` are left out when empty.
std::vector<Detail> details_of(const Defect& defect, std::string_view reason,
                               std::string_view rerun);
std::vector<Detail> details_of(const CaseResult& result, const Report& report);

// One indented paragraph, with the labels in a column.
std::string format_details(const std::vector<Detail>& details);

std::string format_transcript_line(const TranscriptLine& line);
// One printable line on what went wrong.
std::string headline_of(const CaseResult& result);
// "1580 passed, 2 failed, 10 skipped"
std::string summary_of(const Report& report);

}  // namespace wireproof

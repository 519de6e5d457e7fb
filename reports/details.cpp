#include "reports/details.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/catalogue.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kLabelWidth = 10;

std::string format_transcript(const std::vector<TranscriptLine>& lines) {
  std::string text;
  for (const TranscriptLine& line : lines)
    text += (text.empty() ? "" : "\n") + format_transcript_line(line);
  return text;
}

}  // namespace

std::vector<Detail> details_of(const Defect& defect, std::string_view reason,
                               std::string_view rerun) {
  std::vector<Detail> details;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) details.push_back({label, printable(text)});
  };
  const Rule* rule = find_rule(defect.rule);
  add("rule", rule != nullptr ? fmt::format("{}: {}", rule->id, rule->statement) : defect.rule);
  add("case", reason);
  add("problem", defect.delivery.empty()
                     ? defect.message
                     : fmt::format("{} (only with {} delivery)", defect.message, defect.delivery));
  add("input", defect.input);
  add("expected", defect.expected);
  add("actual", defect.actual);
  add("bytes", format_rows(defect.bytes));
  add("events", format_transcript(defect.transcript));
  add("stderr", defect.standard_error);
  add("rerun", rerun);
  return details;
}

std::vector<Detail> details_of(const CaseResult& result, const Report& report) {
  if (!result.defect) return {{"problem", printable(result.note)}};
  return details_of(*result.defect, result.reason, report.rerun_command(result));
}

std::string format_details(const std::vector<Detail>& details) {
  std::string text;
  for (const Detail& detail : details) {
    text += fmt::format("  {:{}}", detail.label, kLabelWidth);
    for (const char character : detail.text) {
      text += character;
      // The bar keeps a candidate's lines from passing as Wireproof's, or as a CI system's
      // commands.
      if (character == '\n') text += fmt::format("  {:>{}} ", '|', kLabelWidth - 1);
    }
    text += '\n';
  }
  return text;
}

std::string format_transcript_line(const TranscriptLine& line) {
  return line.arrow == ' ' ? line.text
                           : fmt::format("{}{} {}", line.connection, line.arrow, line.text);
}

std::string headline_of(const CaseResult& result) {
  std::string line =
      printable(result.defect ? result.defect->rule + ": " + result.defect->message : result.note);
  std::ranges::replace(line, '\n', ' ');
  return abbreviate(line, 200);
}

std::string summary_of(const Report& report) {
  std::string text =
      fmt::format("{} passed, {} failed", report.count(Outcome::pass), report.count(Outcome::fail));
  const auto add = [&](Outcome outcome, std::string_view one, std::string_view many) {
    const std::size_t count = report.count(outcome);
    if (count > 0) text += fmt::format(", {} {}", count, count == 1 ? one : many);
  };
  add(Outcome::crash, "crashed", "crashed");
  add(Outcome::timeout, "timed out", "timed out");
  add(Outcome::unexpected_pass, "unexpected pass", "unexpected passes");
  add(Outcome::warn, "warning", "warnings");
  add(Outcome::known_failure, "known failure", "known failures");
  add(Outcome::skip, "skipped", "skipped");
  return text;
}

}  // namespace wireproof

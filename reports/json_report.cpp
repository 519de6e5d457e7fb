#include "reports/json_report.h"

#include <cmath>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

void set_text(Value& json, std::string_view key, std::string_view text) {
  if (!text.empty()) json.set(key, printable(text));
}

Value::Array printable_texts(const std::vector<std::string>& texts) {
  Value::Array list;
  for (const std::string& text : texts) list.emplace_back(printable(text));
  return list;
}

double to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

}  // namespace

Value defect_to_json(const Defect& defect) {
  Value json = Value::map({{"outcome", name_of(defect.outcome)},
                           {"rule", defect.rule},
                           {"message", printable(defect.message)}});
  set_text(json, "expected", defect.expected);
  set_text(json, "actual", defect.actual);
  set_text(json, "delivery", defect.delivery);
  set_text(json, "input", defect.input);
  Value::Array rows;
  for (const AnnotatedRow& row : defect.bytes) {
    rows.push_back(Value::map({{"offset", row.offset},
                               {"hex", row.hex},
                               {"note", printable(row.note)},
                               {"fault", row.is_fault}}));
  }
  if (!rows.empty()) json.set("bytes", std::move(rows));
  Value::Array lines;
  for (const TranscriptLine& line : defect.transcript) {
    lines.push_back(Value::map({{"connection", line.connection},
                                {"arrow", std::string(1, line.arrow)},
                                {"text", printable(line.text)}}));
  }
  if (!lines.empty()) json.set("transcript", std::move(lines));
  set_text(json, "stderr", defect.standard_error);
  return json;
}

Value result_to_json(const CaseResult& result, const Report& report) {
  Value json = Value::map({{"id", result.id},
                           {"rules", printable_texts(result.rules)},
                           {"outcome", name_of(result.outcome)},
                           {"seconds", to_microseconds(result.seconds)}});
  set_text(json, "reason", result.reason);
  set_text(json, "source", result.source);
  set_text(json, "note", result.note);
  if (result.peak_memory) json.set("peakMemory", *result.peak_memory);
  if (result.defect) {
    json.set("defect", defect_to_json(*result.defect));
    set_text(json, "rerun", report.rerun_command(result));
  }
  return json;
}

std::string json_report(const Report& report) {
  Value counts = Value::map();
  for (std::size_t i = 0; i < kOutcomeNames.size(); ++i)
    counts.set(kOutcomeNames.at(i), report.count(static_cast<Outcome>(i)));
  std::string text = to_json(Value::map({{"format", kReportFormat},
                                         {"candidate", printable(report.candidate)},
                                         {"ok", !report.failed()},
                                         {"seconds", to_microseconds(report.seconds)},
                                         {"counts", std::move(counts)},
                                         {"problems", printable_texts(report.problems)},
                                         {"hints", printable_texts(report.hints)},
                                         {"rerun", printable(report.rerun)}}));
  text.back() = ',';
  if (!report.shard.empty()) text += "\"shard\":" + to_json(printable(report.shard)) + ',';
  text += "\"cases\":[";
  for (const CaseResult& result : report.cases) {
    text += text.back() == '[' ? "\n" : ",\n";
    append_json(text, result_to_json(result, report), JsonStyle::plain);
  }
  return text + "\n]}\n";
}

}  // namespace wireproof

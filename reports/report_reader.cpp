#include "reports/report_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/core/vector.h"
#include "reports/json_report.h"

namespace wireproof {
namespace {

// An object's fields, checked as they are read. An absent field is empty unless it is required.
class ReportFields {
 public:
  ReportFields(const Value& json, std::initializer_list<std::string_view> required) : json_(json) {
    for (const std::string_view key : required) {
      if (json[key].is_null()) throw Error(fmt::format("\"{}\" is missing", key));
    }
  }

  std::string text(std::string_view key) const {
    return printable(checked(key, json_[key].is_text(), "text").text());
  }
  std::int64_t count(std::string_view key) const {
    return checked(key, json_[key].is_integer() && json_[key].integer() >= 0, "a count").integer();
  }
  double seconds() const {
    constexpr double kLongest = 1e9;
    const Value& field = json_["seconds"];
    const bool fits = field.is_number() && field.number() >= 0 && field.number() <= kLongest;
    return checked("seconds", fits, "a duration").number();
  }
  const Value::Array& list(std::string_view key) const {
    return checked(key, json_[key].is_array(), "an array").items();
  }
  std::vector<std::string> texts(std::string_view key) const {
    checked(key, std::ranges::all_of(list(key), &Value::is_text), "an array of text");
    std::vector<std::string> texts;
    for (const Value& item : list(key)) texts.push_back(printable(item.text()));
    return texts;
  }
  Outcome outcome() const {
    const auto* name = std::ranges::find(kOutcomeNames, json_["outcome"].text());
    checked("outcome", name != kOutcomeNames.end(), "an outcome");
    return static_cast<Outcome>(name - kOutcomeNames.begin());
  }
  void check_format() const {
    checked("format", json_["format"] == kReportFormat, "a format that this version reads");
  }

 private:
  const Value& checked(std::string_view key, bool is_right, std::string_view kind) const {
    const Value& field = json_[key];
    if (is_right || field.is_null()) return field;
    throw Error(fmt::format("\"{}\" is {}, which is not {}", key, preview(field, 60), kind));
  }

  const Value& json_;
};

Defect read_defect(const Value& json) {
  const ReportFields fields(json, {"outcome", "rule", "message"});
  Defect defect{.outcome = fields.outcome(),
                .rule = fields.text("rule"),
                .message = fields.text("message"),
                .expected = fields.text("expected"),
                .actual = fields.text("actual"),
                .delivery = fields.text("delivery"),
                .input = fields.text("input"),
                .standard_error = fields.text("stderr")};
  for (const Value& item : fields.list("bytes")) {
    const ReportFields row(item, {"offset"});
    defect.bytes.push_back({static_cast<std::size_t>(row.count("offset")), row.text("hex"),
                            row.text("note"), item["fault"].is_true()});
  }
  for (const Value& item : fields.list("transcript")) {
    const ReportFields line(item, {"arrow"});
    const std::string arrow = line.text("arrow");
    if (arrow.size() != 1 || !std::string_view("><!= ").contains(arrow))
      throw Error(fmt::format("{} is not an arrow", preview(arrow, 20)));
    defect.transcript.push_back({line.text("connection"), arrow[0], line.text("text")});
  }
  return defect;
}

CaseResult read_case_result(const Value& json) {
  const ReportFields fields(json, {"id", "rules", "outcome"});
  CaseResult result{.id = fields.text("id"),
                    .rules = fields.texts("rules"),
                    .reason = fields.text("reason"),
                    .source = fields.text("source"),
                    .outcome = fields.outcome(),
                    .note = fields.text("note"),
                    .seconds = fields.seconds()};
  check_case_id(result.id);
  if (json.has("defect")) result.defect = read_defect(json["defect"]);
  if (json.has("peakMemory")) result.peak_memory = fields.count("peakMemory");
  return result;
}

}  // namespace

Report read_report(const Value& json) {
  ReportFields(json, {"format"}).check_format();
  const ReportFields fields(json, {"candidate", "cases"});
  Report report{.candidate = fields.text("candidate"),
                .rerun = fields.text("rerun"),
                .problems = fields.texts("problems"),
                .hints = fields.texts("hints"),
                .seconds = fields.seconds()};
  report.shard = fields.text("shard");
  for (const Value& item : fields.list("cases")) {
    try {
      report.cases.push_back(read_case_result(item));
    } catch (const Error& error) {
      throw Error(fmt::format("case {}: {}", report.cases.size() + 1, error.what()));
    }
  }
  return report;
}

CampaignReport read_campaign_report(const Value& json) {
  ReportFields(json, {"format"}).check_format();
  const ReportFields fields(json, {"target", "executions", "findings"});
  const Value& seed = json["seed"];
  CampaignReport campaign{.target = fields.text("target"),
                          .candidate = fields.text("candidate"),
                          .seed = seed.is_integer()
                                      ? std::to_string(static_cast<std::uint64_t>(seed.integer()))
                                      : fields.text("seed"),
                          .executions = fields.count("executions"),
                          .seconds = fields.seconds()};
  for (const Value& item : fields.list("samples")) {
    const ReportFields sample(item, {"seconds", "coverage"});
    campaign.samples.push_back(
        {sample.seconds(), sample.count("executions"), sample.count("coverage")});
  }
  for (const Value& item : fields.list("findings")) {
    const ReportFields finding(item, {"outcome"});
    campaign.findings.push_back({finding.text("file"), finding.text("rule"), finding.outcome(),
                                 finding.text("message"), finding.seconds()});
  }
  return campaign;
}

}  // namespace wireproof

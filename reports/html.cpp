#include "reports/html.h"

#include <fmt/core.h>

#include "harness/core/catalogue.h"
#include "harness/core/embedded.h"
#include "harness/core/json.h"
#include "reports/json_report.h"

namespace wireproof {
namespace {

Value campaign_for_page(const CampaignReport& campaign) {
  Value::Array samples;
  for (const CampaignReport::Sample& sample : campaign.samples) {
    samples.push_back(Value::map({{"seconds", sample.seconds},
                                  {"executions", sample.executions},
                                  {"coverage", sample.coverage}}));
  }
  Value::Array findings;
  for (const CampaignReport::Finding& finding : campaign.findings) {
    findings.push_back(Value::map({{"file", finding.file},
                                   {"rule", finding.rule},
                                   {"outcome", name_of(finding.outcome)},
                                   {"message", finding.message},
                                   {"seconds", finding.seconds}}));
  }
  return Value::map({{"target", campaign.target},
                     {"candidate", campaign.candidate},
                     {"seed", campaign.seed},
                     {"ok", !campaign.failed()},
                     {"summary", campaign.summary()},
                     {"seconds", campaign.seconds},
                     {"samples", std::move(samples)},
                     {"findings", std::move(findings)}});
}

std::string page_data(const Dossier& dossier) {
  Value::Array rules;
  for (const Rule& rule : all_rules()) {
    rules.push_back(Value::map(
        {{"id", rule.id}, {"level", name_of(rule.level)}, {"statement", rule.statement}}));
  }
  Value::Array campaigns;
  for (const CampaignReport& campaign : dossier.campaigns)
    campaigns.push_back(campaign_for_page(campaign));
  std::string json = fmt::format(R"({{"rules":{},"campaigns":{},"runs":[)",
                                 to_json(std::move(rules), JsonStyle::plain),
                                 to_json(std::move(campaigns), JsonStyle::plain));
  for (const Report& run : dossier.runs)
    json.append(json.back() == '[' ? "" : ",") += json_report(run);
  return json + "]}";
}

// Inside a script element only "<" can start markup, and in JSON it occurs only in strings.
void append_as_script(std::string& page, std::string_view json) {
  for (const char character : json) {
    if (character == '<') {
      page += "\\u003c";
    } else {
      page += character;
    }
  }
}

}  // namespace

std::string html_report(const Dossier& dossier) {
  std::string page;
  std::string_view rest = embedded_text("reports/html/page.html");
  // {{data}} stands for the results, and any other {{NAME}} for that file of the folder.
  for (std::size_t start = 0; (start = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t end = rest.find("}}", start);
    const std::string_view name = rest.substr(start + 2, end - start - 2);
    page += rest.substr(0, start);
    if (name == "data") {
      append_as_script(page, page_data(dossier));
    } else {
      page += embedded_text(fmt::format("reports/html/{}", name));
    }
    rest.remove_prefix(end + 2);
  }
  return page.append(rest);
}

}  // namespace wireproof

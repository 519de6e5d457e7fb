#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "harness/cli/common_options.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "reports/console.h"
#include "reports/details.h"
#include "reports/merge.h"
#include "reports/report_reader.h"

namespace wireproof {
namespace {

struct ReportInputs {
  std::vector<ReportFile> runs;
  std::vector<CampaignReport> campaigns;

  void read(std::filesystem::path path) {
    if (std::filesystem::is_directory(path)) path /= "campaign.json";
    std::string text = read_file(path);
    if (constexpr std::string_view kBom = "\xef\xbb\xbf"; text.starts_with(kBom))
      text.erase(0, kBom.size());
    try {
      const Value json = parse_json(text);
      if (json.has("target")) {
        campaigns.push_back(read_campaign_report(json));
        for (CampaignReport::Finding& finding : campaigns.back().findings)
          finding.file = printable((path.parent_path() / finding.file).string());
      } else {
        runs.push_back({path, read_report(json)});
      }
    } catch (const Error& error) {
      throw Error(
          fmt::format("{} is not a JSON report or a campaign: {}", path.string(), error.what()));
    }
  }
};

void print_campaign_report(const CampaignReport& campaign) {
  for (const CampaignReport::Finding& finding : campaign.findings) {
    print(fmt::format("{}\n", name_of(finding.outcome)) +
          format_details(
              {{"rule", finding.rule}, {"problem", finding.message}, {"file", finding.file}}));
  }
  print(fmt::format("Fuzzed {}: {}\n", preview(campaign.target, 60), campaign.summary()));
}

struct ReportCommand {
  std::vector<std::string> paths;
  ReportOptions outputs;

  int run() const {
    ReportInputs inputs;
    for (const std::string& path : paths) inputs.read(path);
    const std::vector<Report> runs = merge_reports(std::move(inputs.runs));
    const Dossier dossier{runs, inputs.campaigns};
    const ConsoleOptions console{is_lively_terminal(STDOUT_FILENO), outputs.verbose};
    for (const Report& each : runs) print(console_report(each, console));
    std::ranges::for_each(dossier.campaigns, print_campaign_report);
    static_cast<void>(std::fflush(stdout));
    write_files(dossier);
    if (dossier.failed()) return kExitRuleBroken;
    for (const Report& each : runs) {
      if (each.count(Outcome::skip) == each.cases.size())
        throw Error("every case of a run was skipped, so nothing was judged");
    }
    return kExitOk;
  }

  void write_files(const Dossier& dossier) const {
    for (const std::string& output : outputs.paths) {
      const auto is_output = [&](const std::string& input) {
        std::error_code absent;
        return std::filesystem::equivalent(input, output, absent);
      };
      if (std::ranges::any_of(paths, is_output))
        throw Error(fmt::format("{} is an input; write the result to another file", output));
    }
    for (std::size_t i = 0; i < outputs.paths.size(); ++i) {
      if (outputs.paths[i].empty()) continue;
      write_file(outputs.paths[i], report_formats()[i].write_dossier(dossier), IfExists::replace);
    }
  }
};

}  // namespace

void add_report_command(Command& program) {
  Command command = program.add("report", "Merge, compare and convert JSON reports",
                                "  wireproof report shard-*.json --junit all.xml\n"
                                "  wireproof report go.json rust.json --html matrix.html\n"
                                "  wireproof report campaign/ --html campaign.html");
  const auto report = std::make_shared<ReportCommand>();
  command.option("FILE", "", report->paths, "JSON reports, and folders of fuzz campaigns")
      .required();
  report->outputs.add_to(command);
  command.action([report] { return report->run(); });
}

}  // namespace wireproof

#include <fmt/core.h>

#include "harness/cli/common_options.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/line_splitter.h"
#include "harness/core/text.h"
#include "harness/runner/adapter_judge.h"
#include "harness/runner/single_cases.h"
#include "reports/details.h"
#include "reports/json_report.h"

namespace wireproof {
namespace {

void print_json_line(const Value& json) {
  print(to_json(json, JsonStyle::plain) + '\n');
  static_cast<void>(std::fflush(stdout));
}

struct JudgeCommand {
  std::string known_failures;
  SuiteOptions suite_options;
  CandidateOptions candidate;

  int run() const {
    if (candidate.command.empty()) throw Error("name the candidate: wireproof judge -- COMMAND...");
    const Suite suite = suite_options.load();
    const KnownFailures list = known_failures.empty()
                                   ? KnownFailures()
                                   : KnownFailures(read_file(known_failures), known_failures);
    AdapterJudge judge(candidate.adapter_options());
    const Report report{.rerun = rerun_command(), .problems = list.stale_entries(suite)};
    print_json_line(
        Value::map({{"candidate", printable(judge.candidate_name())},
                    {"problems", Value::Array(report.problems.begin(), report.problems.end())}}));

    bool failed = report.failed();
    LineSplitter lines;
    const auto answer = [&](std::string_view line) {
      const std::string id(clean_line(line));
      if (id.empty()) return;
      const Case* asked = suite.find(id);
      if (asked == nullptr) throw Error(fmt::format("there is no case {}", preview(id, 200)));
      const CaseResult result = judge_one(judge, *asked, list);
      failed |= fails_the_run(result.outcome);
      Value json = result_to_json(result, report);
      if (result.outcome != Outcome::pass)
        json.set("text", format_details(details_of(result, report)));
      print_json_line(json);
    };
    read_in_chunks("-", [&](std::string_view chunk) {
      constexpr std::size_t kLongestIdLine = 1U << 20U;
      lines.push(chunk, answer);
      if (lines.partial().size() > kLongestIdLine) throw Error("give one case id a line");
      return true;
    });
    answer(lines.partial());
    return failed ? kExitRuleBroken : kExitOk;
  }

  std::string rerun_command() const {
    std::string text = shell_quote(program_name()) + " run {}";
    for (const std::string& path : suite_options.paths) text += " --vectors " + shell_quote(path);
    return text + candidate.shell_words();
  }
};

}  // namespace

void add_judge_command(Command& program) {
  Command command =
      program.add("judge", "For test frameworks: read case ids, and answer each with a JSON line",
                  "  echo pi/cbor/decode/tag/0 | wireproof judge -- ./adapter");
  const auto judge = std::make_shared<JudgeCommand>();
  command.option("--known-failures", "FILE", judge->known_failures,
                 "Cases that are expected to fail");
  judge->suite_options.add_to(command);
  judge->candidate.add_to(command);
  command.action([judge] { return judge->run(); });
}

}  // namespace wireproof

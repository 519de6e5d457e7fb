#include <fmt/core.h>

#include <algorithm>

#include "harness/cli/target_options.h"
#include "harness/connect/connect_judge.h"
#include "harness/core/files.h"
#include "harness/core/text.h"
#include "harness/runner/runner.h"
#include "reports/console.h"

namespace wireproof {
namespace {

struct RunCommand {
  std::vector<std::string> globs;
  std::string known_failures;
  bool update_known_failures = false;
  bool fail_fast = false;
  std::uint64_t jobs = 0;
  std::string shard;
  SuiteOptions suite_options;
  TargetOptions target;
  ReportOptions reports;

  int run() const {
    const std::shared_ptr<RunningServer> server = target.reach_server();
    const Suite suite = suite_options.load();
    Selection cases = suite.select(globs);
    if (server) keep_own_protocol(*server, cases);
    if (!shard.empty()) cases = take_shard(cases, shard);
    RunOptions options{
        .jobs = job_count(), .fail_fast = fail_fast, .known_failures = load_known_failures()};

    ProgressLine progress;
    std::size_t done = 0;
    std::size_t failed = 0;
    options.on_result = [&](const CaseResult& result) {
      done += 1;
      failed += fails_the_run(result.outcome) ? 1 : 0;
      if (progress.is_due())
        progress.show(fmt::format("{}/{} cases, {} failed", done, cases.size(), failed));
    };
    Report report = run_cases(cases, target.judge_factory(server), options);
    progress.clear();
    report.rerun = command_line("{}");
    report.shard = shard;
    if (!known_failures.empty()) check_known_failures(options.known_failures, suite, report);
    if (server) ConnectJudge::conclude(*server, report);
    return reports.deliver(report);
  }

  // One case at a time spares a running server, and shows which case it died in.
  std::size_t job_count() const {
    if (jobs != 0) return jobs;
    return target.url.empty() ? default_job_count() : 1;
  }

  static void keep_own_protocol(const RunningServer& server, Selection& cases) {
    std::erase_if(cases, [&](const Case* each) { return !ConnectJudge::concerns(server, *each); });
    if (cases.empty())
      throw Error(fmt::format("no selected case is about {}", server.role().protocol->name));
  }

  KnownFailures load_known_failures() const {
    if (update_known_failures && known_failures.empty())
      throw Error("--update-known-failures needs --known-failures FILE");
    if (known_failures.empty() ||
        (update_known_failures && !std::filesystem::exists(known_failures)))
      return {};
    return {read_file(known_failures), known_failures};
  }

  void check_known_failures(const KnownFailures& list, const Suite& suite, Report& report) const {
    report.problems = list.stale_entries(suite);
    if (!report.failed() && std::filesystem::exists(known_failures)) return;
    if (update_known_failures) {
      write_file(known_failures, list.mended(suite, report.cases), IfExists::replace);
      report.hints.push_back(fmt::format("{} now matches this run.", known_failures));
      return;
    }
    CommandLine words = globs;
    words.insert(words.end(), {"--known-failures", known_failures, "--update-known-failures"});
    report.hints.push_back("To make the list match this run: " +
                           command_line(shell_command(words)));
  }

  std::string command_line(std::string_view arguments) const {
    std::string text = fmt::format("{} run {}", shell_quote(program_name()), arguments);
    for (const std::string& path : suite_options.paths) text += " --vectors " + shell_quote(path);
    return text + target.shell_words();
  }
};

}  // namespace

void add_run_command(Command& program) {
  Command command = program.add(
      "run", "Judge a candidate by the suite",
      "  wireproof run -- ./adapter\n"
      "  wireproof run --connect unix:/tmp/pi.sock\n"
      "  wireproof run 'pi/server/*' --known-failures known.txt --junit out.xml -- ./adapter");
  const auto run = std::make_shared<RunCommand>();
  command.option("GLOB", "", run->globs,
                 "The cases to run (default: all); * matches anything, / too");
  command.option("--known-failures", "FILE", run->known_failures,
                 "Cases that are expected to fail");
  command.flag("--update-known-failures", run->update_known_failures,
               "Rewrite that file to match this run");
  command.flag("--fail-fast,-x", run->fail_fast, "Stop at the first failure");
  command
      .option("--jobs,-j", "N", run->jobs,
              "Adapters to run at once (default: the cores, at most 4; 1 with --connect)")
      .between(1, 256);
  command.option("--shard", "I/N", run->shard, "Run the Ith of N equal parts, counting from 1");
  run->suite_options.add_to(command);
  run->target.add_to(command);
  run->reports.add_to(command);
  command.action([run] { return run->run(); });
}

}  // namespace wireproof

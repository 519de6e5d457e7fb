#include <fmt/core.h>

#include <random>

#include "fuzzers/campaign/campaign.h"
#include "fuzzers/campaign/fuzzer_program.h"
#include "harness/cli/common_options.h"
#include "harness/core/files.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

struct FuzzCommand {
  std::string target;
  double seconds = 0;
  std::uint64_t runs = UINT64_MAX;
  std::uint64_t jobs = 0;
  std::uint64_t seed = std::random_device()();
  std::string engine;
  std::string fuzzer;
  std::string folder;
  std::string known_failures;
  CandidateOptions candidate;

  int run() const {
    const fuzz::CampaignOptions options = campaign_options();
    const KnownFailures known = known_failures.empty()
                                    ? KnownFailures()
                                    : KnownFailures(read_file(known_failures), known_failures);
    const bool found =
        candidate.command.empty() ? fuzz_in_process(options, known) : fuzz_adapter(options, known);
    return found ? kExitRuleBroken : kExitOk;
  }

  fuzz::CampaignOptions campaign_options() const {
    constexpr double kYear = 365 * 86400;
    const std::chrono::duration<double> time(seconds > 0          ? seconds
                                             : runs == UINT64_MAX ? 60
                                                                  : kYear);
    return {.target = &fuzz::find_target(target),
            .folder = folder.empty() ? "wireproof-fuzz/" + target : folder,
            .seed = seed,
            .time = std::chrono::duration_cast<Clock::duration>(time),
            .most_runs = runs,
            .jobs = jobs != 0 ? jobs : default_job_count(),
            .timeout = candidate.adapter_options().timeout,
            .repro = fmt::format("{} repro {{}}{}{}", shell_quote(program_name()),
                                 fuzzer.empty() ? "" : " --fuzzer " + shell_quote(fuzzer),
                                 candidate.shell_words())};
  }

  bool fuzz_adapter(const fuzz::CampaignOptions& options, const KnownFailures& known) const {
    if (!engine.empty() || !fuzzer.empty())
      throw Error("--engine and --fuzzer are for fuzzing in process: leave out -- COMMAND");
    const fuzz::SubjectFactory make_subject = [&] {
      return fuzz::adapter_subject(*options.target, candidate.adapter_options());
    };
    if (const auto subject = make_subject())
      return fuzz::run_campaign(options, *subject, make_subject, known);
    if (options.target->codec == nullptr && options.target->scenario == nullptr) {
      throw Error(fmt::format("{} tests Wireproof's own code: leave out -- COMMAND", target));
    }
    throw Error(
        fmt::format("the adapter offers no capability that {} needs: see docs/fuzzing.md", target));
  }

  bool fuzz_in_process(const fuzz::CampaignOptions& options, const KnownFailures& known) const {
    if (jobs != 0) throw Error("--jobs is for fuzzing through an adapter: add -- COMMAND");
    const bool is_afl = engine == "afl";
    const std::string program =
        fuzzer.empty() ? fuzz::built_fuzzer_file(is_afl ? "wireproof-afl" : "wireproof-libfuzzer")
                       : std::filesystem::absolute(fuzzer).string();
    if (program.empty()) {
      throw Error(
          fmt::format("name the candidate: wireproof fuzz {} -- COMMAND...\n"
                      "To fuzz Wireproof's own code, run `make fuzzers` in its source tree.",
                      target));
    }
    return fuzz::run_engine(options, is_afl ? fuzz::Engine::afl : fuzz::Engine::libfuzzer, program,
                            known);
  }
};

}  // namespace

void add_fuzz_command(Command& program) {
  Command command = program.add(
      "fuzz", "Search for faults that the suite does not know",
      "  wireproof fuzz pi-codec --time 30 -- ./adapter\n"
      "  wireproof fuzz pi-server --out campaign --known-failures known.txt -- ./adapter\n"
      "  wireproof fuzz pi-cbor --engine afl");
  const auto fuzz = std::make_shared<FuzzCommand>();
  command.option("TARGET", "", fuzz->target, "What to fuzz")
      .required()
      .one_of(fuzz::target_names());
  command.option("--time", "SECONDS", fuzz->seconds, "How long to search (default 60)")
      .between(0.001, 1e8);
  command.option("--runs", "N", fuzz->runs, "Stop after this many inputs").between(1, 1e15);
  command
      .option("--jobs,-j", "N", fuzz->jobs,
              "Adapters to run at once (default: the cores, at most 4)")
      .between(1, 256);
  command.option("--seed", "N", fuzz->seed, "The seed of the search (default: random)")
      .between(0, 9e15);
  command.option("--out", "DIR", fuzz->folder,
                 "Where the campaign is kept and resumed (default: wireproof-fuzz/TARGET)");
  command.option("--known-failures", "FILE", fuzz->known_failures,
                 "Causes and cases that are expected to fail");
  command.option("--engine", "NAME", fuzz->engine, "In process: libfuzzer (the default) or afl")
      .one_of({"libfuzzer", "afl"});
  command.option("--fuzzer", "PROGRAM", fuzz->fuzzer,
                 "In process: your own codec, linked with wireproof/fuzz.h");
  fuzz->candidate.add_to(command);
  command.action([fuzz] { return fuzz->run(); });
}

}  // namespace wireproof

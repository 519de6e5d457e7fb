#include <fmt/core.h>

#include <charconv>

#include "fuzzers/campaign/campaign.h"
#include "fuzzers/campaign/fuzzer_program.h"
#include "fuzzers/campaign/triage.h"
#include "harness/candidate/cleanup.h"
#include "harness/core/files.h"
#include "harness/core/text.h"

namespace wireproof::fuzz {
namespace {

constexpr std::size_t kLongestEngineInput = 8192;

// The number after the last `mark`, and after any colon and spaces.
std::uint64_t last_number(std::string_view text, std::string_view mark) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return 0;
  text.remove_prefix(std::min(text.find_first_not_of(" :", at + mark.size()), text.size()));
  std::uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// Starts libFuzzer or AFL++ as often as it stops, and hands their crashes to triage.
class EngineCampaign {
 public:
  EngineCampaign(const CampaignOptions& options, Engine engine, const std::string& program,
                 const KnownFailures& known)
      : options_(options),
        engine_(engine),
        program_(program),
        subject_(program_subject(*options.target, program)),
        journal_(options, subject_->name()),
        triage_(options, *subject_, journal_, known, stopped_) {}

  bool run() {
    const StopSignal signal([this] { stopped_ = true; });
    const Suite suite = Suite::built_in();
    triage_.begin(suite);
    if (files_in(journal_.corpus_folder()).empty()) {
      for (const Bytes& seed : options_.target->format->seeds(suite)) journal_.save_input(seed);
      for (const std::filesystem::path& file :
           files_in(built_fuzzer_file("../corpus/" + options_.target->name))) {
        journal_.save_input(read_file(file));
      }
    }
    write_file(dictionary_, dictionary_text(*options_.target->format), IfExists::replace);
    std::filesystem::create_directories(crashes_);
    deadline_ = Clock::now() + options_.time;
    do {
      engine_ == Engine::afl ? run_afl() : run_libfuzzer();
    } while (take_crashes() && !stopped_ && Clock::now() < deadline_ &&
             executions_ < options_.most_runs);
    triage_.finish();
    return journal_.finish();
  }

 private:
  std::int64_t seconds_left() const {
    return std::max<std::int64_t>(
        std::chrono::ceil<std::chrono::seconds>(deadline_ - Clock::now()).count(), 1);
  }
  std::int64_t timeout_seconds() const {
    return std::chrono::ceil<std::chrono::seconds>(options_.timeout).count();
  }
  // Neither engine takes 0 or more than 31 bits.
  std::uint64_t next_seed() { return 1 + ((options_.seed + starts_++) % INT32_MAX); }

  void run_libfuzzer() {
    CommandLine words = {"WIREPROOF_TARGET=" + options_.target->name,
                         program_,
                         journal_.corpus_folder(),
                         fmt::format("-seed={}", next_seed()),
                         fmt::format("-max_total_time={}", seconds_left()),
                         fmt::format("-timeout={}", timeout_seconds()),
                         fmt::format("-max_len={}", kLongestEngineInput),
                         fmt::format("-artifact_prefix={}/", crashes_.string()),
                         "-dict=" + dictionary_,
                         "-entropic_scale_per_exec_time=1",
                         "-print_final_stats=1",
                         "-report_slow_units=100000",
                         "-print_funcs=0"};
    if (options_.most_runs < INT32_MAX)
      words.push_back(fmt::format("-runs={}", options_.most_runs - executions_));
    const ProgramRun run = run_fuzzer(words, [&](std::string_view output) {
      journal_.note_progress(executions_ + last_number(output, "\n#"), last_number(output, " cov"));
      return !stopped_;
    });
    executions_ += std::max(last_number(run.output, "number_of_executed_units"),
                            last_number(run.output, "\n#"));
    journal_.note_progress(executions_, last_number(run.output, " cov"));
    check_ending(run);
  }

  void run_afl() {
    const std::filesystem::path own = options_.folder / "afl";
    const std::filesystem::path statistics = own / "default/fuzzer_stats";
    // A machine that is shared, or not ours to tune, will do.
    CommandLine words = {"WIREPROOF_TARGET=" + options_.target->name,
                         "AFL_NO_UI=1",
                         "AFL_SKIP_CPUFREQ=1",
                         "AFL_TRY_AFFINITY=1",
                         "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
                         "AFL_AUTORESUME=1",
                         "AFL_FAST_CAL=1",
                         "AFL_DISABLE_TRIM=1",
                         "AFL_FORKSRV_INIT_TMOUT=60000"};
    if (const std::string mutator = built_fuzzer_file("wireproof-mutator.so"); !mutator.empty()) {
      words.push_back("AFL_CUSTOM_MUTATOR_LIBRARY=" + mutator);
    }
    words.insert(
        words.end(),
        {"afl-fuzz", "-i", journal_.corpus_folder(), "-o", own, "-x", dictionary_, "-s",
         std::to_string(next_seed()), "-V", std::to_string(seconds_left()), "-t",
         std::to_string(timeout_seconds() * 1000), "-G", std::to_string(kLongestEngineInput)});
    if (options_.most_runs < INT32_MAX)
      words.insert(words.end(), {"-E", std::to_string(options_.most_runs)});
    words.insert(words.end(), {"--", program_});
    const auto read_statistics = [&] {
      return std::filesystem::exists(statistics) ? read_file(statistics) : "";
    };
    const std::uint64_t earlier = last_number(read_statistics(), "execs_done");
    const auto note_statistics = [&](std::string_view /*output*/) {
      const std::string text = read_statistics();
      const std::uint64_t done = last_number(text, "execs_done");
      if (done > 0)
        journal_.note_progress(executions_ = done - std::min(earlier, done),
                               last_number(text, "edges_found"));
      return !stopped_;
    };
    const ProgramRun run = run_fuzzer(words, note_statistics);
    note_statistics(run.output);
    for (const char* kind : {"default/crashes", "default/hangs"}) {
      for (const std::filesystem::path& file : files_in(own / kind)) {
        const Bytes input = read_file(file);
        if (file.filename() != "README.txt")
          write_file(crashes_ / name_for(input), input, IfExists::replace);
      }
    }
    // AFL++ passes over the seeds that crash.
    for (const std::filesystem::path& file : files_in(journal_.corpus_folder())) {
      if (run.output.contains(file.filename().string() + "' results in a crash")) {
        std::filesystem::rename(file, crashes_ / file.filename());
      }
    }
    check_ending(run);
    deadline_ = Clock::now();
  }

  void check_ending(const ProgramRun& run) const {
    if (run.succeeded() || stopped_ || !files_in(crashes_).empty()) return;
    const std::size_t shown = std::min<std::size_t>(run.output.size(), 2000);
    throw Error(fmt::format("the fuzzer {}:\n{}", run.ending.value_or("did not end"),
                            printable(run.output.substr(run.output.size() - shown))));
  }

  // Each is moved to raw/, which keeps the engine's own file whatever triage makes of it.
  bool take_crashes() {
    const std::vector<std::filesystem::path> files = files_in(crashes_);
    for (const std::filesystem::path& file : files) {
      const Bytes input = read_file(file);
      const std::string name = file.filename();
      subject_->set_timeout(options_.timeout);
      if (std::optional<Failure> failure = subject_->failure_on(input)) {
        triage_.add(input, std::move(*failure));
      } else {
        print(fmt::format("UNCONFIRMED {} stopped the engine, but passes alone\n",
                          printable((options_.folder / "raw" / name).string())));
      }
      // A seed that crashes would stop every start.
      std::filesystem::remove(journal_.corpus_folder() / name_for(input));
      std::filesystem::remove(journal_.corpus_folder() / name.substr(name.find('-') + 1));
      std::filesystem::rename(file, options_.folder / "raw" / name);
    }
    triage_.work();
    return !files.empty();
  }

  const CampaignOptions& options_;
  Engine engine_;
  std::string program_;
  std::unique_ptr<Subject> subject_;
  std::atomic<bool> stopped_ = false;
  Journal journal_;
  Triage triage_;
  std::string dictionary_ = scratch_path(".dict");
  std::filesystem::path crashes_ = options_.folder / "raw/new";
  Clock::time_point deadline_;
  std::uint64_t executions_ = 0;
  std::uint64_t starts_ = 0;
};

}  // namespace

bool run_engine(const CampaignOptions& options, Engine engine, const std::string& program,
                const KnownFailures& known) {
  return EngineCampaign(options, engine, program, known).run();
}

}  // namespace wireproof::fuzz

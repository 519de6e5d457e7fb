#include "fuzzers/campaign/fuzzer_program.h"

#include <fmt/core.h>

#include <filesystem>

#include "fuzzers/campaign/subject.h"
#include "harness/candidate/cleanup.h"
#include "harness/core/files.h"
#include "harness/core/text.h"

namespace wireproof::fuzz {
namespace {

std::string_view line_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + mark.size());
  return text.substr(0, text.find('\n'));
}

// A sanitizer's summary is its verdict, a path and often a function.
std::string cause_in_report(std::string_view report) {
  if (const std::string_view invariant = line_after(report, kInvariantMark); !invariant.empty())
    return slug_of(invariant);
  std::string summary;
  for (const std::string& word : split_words(line_after(report, "SUMMARY: "))) {
    if (!word.ends_with(':')) summary += word.substr(word.rfind('/') + 1) + " ";
  }
  return slug_of(summary);
}

class ProgramSubject final : public Subject {
 public:
  ProgramSubject(const Target& target, std::string program)
      : target_(target), program_(std::move(program)) {}

  std::string name() const override {
    return program_.empty() ? "this program, without sanitizers"
                            : std::filesystem::path(program_).filename().string();
  }
  void set_timeout(Clock::duration timeout) override { timeout_ = timeout; }
  std::string_view extension() const override { return ".input"; }
  std::string case_text(const Bytes& /*input*/, const std::string& /*id*/) const override {
    return "";
  }

  std::vector<Execution> execute(std::span<const Bytes> inputs) override {
    std::vector<Execution> executions;
    for (const Bytes& input : inputs) {
      Execution& execution = executions.emplace_back();
      const std::optional<std::string> report =
          program_.empty() ? run_here(input) : run_there(input);
      if (!report) continue;
      const std::string cause = cause_in_report(*report);
      const std::string_view invariant = line_after(*report, kInvariantMark);
      const Outcome outcome = !invariant.empty()   ? Outcome::fail
                              : cause == "timeout" ? Outcome::timeout
                                                   : Outcome::crash;
      execution.failure = {
          {.outcome = outcome,
           .message = std::string(invariant.empty() ? line_after(*report, "SUMMARY: ") : invariant),
           .standard_error = abbreviate(*report, 8000)},
          cause,
          cause};
    }
    return executions;
  }

 private:
  std::optional<std::string> run_here(const Bytes& input) const {
    try {
      target_.run(input);
      return std::nullopt;
    } catch (const std::exception& error) {
      return fmt::format("{}{}", kInvariantMark, error.what());
    }
  }

  std::optional<std::string> run_there(const Bytes& input) const {
    constexpr std::chrono::seconds kTimeToReport(30);
    write_file(file_, input, IfExists::replace);
    const Clock::time_point deadline = Clock::now() + timeout_ + kTimeToReport;
    const ProgramRun run = run_fuzzer(
        {"WIREPROOF_TARGET=" + target_.name, program_,
         fmt::format("-timeout={}", std::chrono::ceil<std::chrono::seconds>(timeout_).count()),
         file_},
        [&](std::string_view) { return Clock::now() < deadline; });
    if (run.succeeded()) return std::nullopt;
    if (!run.ending) return "SUMMARY: timeout";
    const std::size_t start = run.output.find("Running: ");
    if (run.ending->starts_with("was killed") && !run.output.contains("SUMMARY: ")) {
      return fmt::format("{}\nSUMMARY: it {}", run.output, *run.ending);
    }
    if (start == std::string::npos && !run.output.contains("SUMMARY: ")) {
      throw Error(fmt::format("{} is not a working fuzzer: {}", program_,
                              printable(abbreviate(run.output, 2000))));
    }
    return run.output.substr(start == std::string::npos ? 0 : run.output.find('\n', start) + 1);
  }

  const Target& target_;
  std::string program_;
  std::string file_ = scratch_path(".input");
  Clock::duration timeout_ = std::chrono::seconds(10);
};

}  // namespace

std::string built_fuzzer_file(std::string_view name) {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& path : {folder / name, folder / "sanitize" / name}) {
    if (std::filesystem::exists(path)) return path;
  }
  return "";
}

ProgramRun run_fuzzer(const CommandLine& words,
                      const std::function<bool(std::string_view output)>& keeps_going) {
  constexpr std::size_t kOutputKept = 256U << 10U;
  constexpr std::chrono::milliseconds kBetweenQuestions(200);
  CommandLine command = {"sh", "-c", "exec env \"$@\" 2>&1", "sh"};
  command.insert(command.end(), words.begin(), words.end());
  EventLoop loop;
  ProgramRun run;
  bool is_over = false;
  Process process(loop, command, [&](const Event& event) {
    is_over = event.kind == EventKind::close;
    run.output += event.bytes;
    if (run.output.size() > 2 * kOutputKept) run.output.erase(0, kOutputKept);
  });
  while (!loop.run_until([&] { return is_over; }, Clock::now() + kBetweenQuestions) &&
         keeps_going(run.output)) {
  }
  run.ending = process.end(is_over ? 5000 : 0);
  return run;
}

std::unique_ptr<Subject> program_subject(const Target& target, const std::string& program) {
  return std::make_unique<ProgramSubject>(target, program);
}

}  // namespace wireproof::fuzz

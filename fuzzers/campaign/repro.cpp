#include "fuzzers/campaign/repro.h"

#include <fmt/core.h>

#include "fuzzers/campaign/finding.h"
#include "fuzzers/campaign/fuzzer_program.h"
#include "fuzzers/inputs/oracle.h"
#include "harness/candidate/cleanup.h"
#include "harness/core/files.h"
#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof::fuzz {
namespace {

// A race shows only now and then.
constexpr std::size_t kTriesOfACase = 20;
constexpr std::chrono::seconds kTimeToMinimize(120);

bool is_case_file(const std::filesystem::path& file) {
  return file.extension() == ".jsonl" || file.extension() == ".script";
}

void print_defect(const Defect& defect, std::string_view subject, std::string_view reason,
                  std::size_t tries) {
  print(fmt::format("FAILS on {}: {}{}\n{}", printable(subject), name_of(defect.outcome),
                    tries > 1 ? fmt::format(", at try {}", tries) : "",
                    format_details(details_of(defect, reason, ""))));
}

// Never replaces a file.
void write_new_file(const std::filesystem::path& file, std::string_view text) {
  if (!std::filesystem::exists(file) || read_file(file) != text)
    write_file(file, text, IfExists::refuse);
  print(fmt::format("Wrote {}\n", printable(file.string())));
}

class Reproduction {
 public:
  explicit Reproduction(const ReproOptions& options)
      : options_(options),
        path_(options.file),
        text_(read_file(path_)),
        header_(read_finding_header(text_, options.file)) {}

  bool run() {
    if (path_.extension() == ".input" && !header_.input)
      throw Error(fmt::format("{} has no \"# input:\" line", options_.file));
    if (options_.minimize && is_case_file(path_) && !header_.input) {
      throw Error(fmt::format("{} was not made by wireproof fuzz, so it has no input to shrink",
                              options_.file));
    }
    const bool is_there = is_case_file(path_) ? judge_cases() : try_targets();
    if (!is_there) print(fmt::format("PASSES: {} shows no fault\n", printable(options_.file)));
    if (is_there && options_.minimize) minimize();
    if (!options_.promote_to.empty()) promote();
    return is_there;
  }

 private:
  const Bytes& input() const { return header_.input ? *header_.input : text_; }
  bool counts(const Defect& defect) const {
    return defect.outcome != Outcome::warn || header_.outcome == "warn";
  }

  // Exactly as `run` would, so the file's case decides, and not its comments.
  bool judge_cases() {
    if (options_.adapter.command.empty()) {
      throw Error(fmt::format("name the candidate: wireproof repro {} -- COMMAND...",
                              shell_quote(options_.file)));
    }
    Suite suite;
    suite.add_path(path_);
    Selection cases;
    for (const Case& entry : suite.cases()) cases.push_back(&entry);
    AdapterJudge judge(options_.adapter);
    bool is_there = false;
    for (std::size_t tries = 1; tries <= kTriesOfACase && !is_there; ++tries) {
      judge.judge(cases, [&](const Case& entry, const CaseResult& result) {
        if (result.outcome == Outcome::skip)
          throw Error(fmt::format("cannot try {}: {}", entry.id, result.note));
        if (!result.defect || !counts(*result.defect)) return;
        print_defect(*result.defect, judge.candidate_name(), entry.reason, tries);
        is_there = true;
      });
    }
    if (!header_.target.empty()) target_ = &find_target(header_.target);
    return is_there;
  }

  std::vector<const Target*> possible_targets() const {
    if (!options_.target.empty() || !header_.target.empty()) {
      return {&find_target(options_.target.empty() ? header_.target : options_.target)};
    }
    std::vector<const Target*> all;
    std::vector<const Target*> named;
    for (const Target& target : all_targets()) {
      all.push_back(&target);
      if (("/" + options_.file).contains("/" + target.name + "/")) named.push_back(&target);
    }
    return named.empty() ? all : named;
  }

  std::unique_ptr<Subject> subject_for(const Target& target) const {
    if (!options_.adapter.command.empty()) return adapter_subject(target, options_.adapter);
    std::unique_ptr<Subject> subject = program_subject(
        target, options_.fuzzer.empty() ? built_fuzzer_file("wireproof-libfuzzer")
                                        : std::filesystem::absolute(options_.fuzzer).string());
    subject->set_timeout(options_.adapter.timeout);
    return subject;
  }

  bool try_targets() {
    const std::vector<const Target*> targets = possible_targets();
    if (targets.size() == 1) target_ = targets[0];
    std::string tried_on;
    for (const Target* target : targets) {
      const std::unique_ptr<Subject> subject = subject_for(*target);
      if (!subject) continue;
      const Execution execution = subject->execute({&input(), 1})[0];
      if (execution.is_judged) tried_on = subject->name();
      if (!execution.failure || !counts(execution.failure->defect)) continue;
      print_defect(execution.failure->defect, subject->name(),
                   "an input of the target " + target->name, 1);
      target_ = target;
      return true;
    }
    if (tried_on.empty())
      throw Error(fmt::format("the adapter offers nothing that {} needs", options_.file));
    print(fmt::format("Tried {} on {}\n", target_ != nullptr ? target_->name : "every target",
                      printable(tried_on)));
    return false;
  }

  // From here on the smaller finding stands for the file.
  void minimize() {
    const std::unique_ptr<Subject> subject = subject_for(*target_);
    std::optional<Failure> failure;
    for (std::size_t tries = 0; subject && !failure && tries < kTriesOfACase; ++tries)
      failure = subject->failure_on(input());
    if (!failure)
      throw Error(
          fmt::format("the \"# input:\" line of {} does not show the fault", options_.file));
    std::atomic<bool> stopped = false;
    const StopSignal signal([&] { stopped = true; });
    const Clock::time_point deadline = Clock::now() + kTimeToMinimize;
    Finding finding = shrink(*subject, *target_->format, {input(), std::move(*failure)},
                             [&] { return !stopped && Clock::now() < deadline; });
    finding = confirm(*subject, std::move(finding));
    if (finding.failures == 0 || (header_.input && finding.input == input()))
      return print("No smaller input shows the fault\n");
    print(fmt::format("Shrunk from {} to {}\n", input().size(),
                      counted(finding.input.size(), "byte")));
    path_.replace_filename(finding_file_name(*subject, finding));
    text_ = finding_text(*target_, *subject, finding);
    header_ = read_finding_header(text_, path_);
    write_new_file(path_, text_);
  }

  void promote() const {
    const std::filesystem::path folder = options_.promote_to;
    if (is_case_file(path_)) return write_new_file(folder / path_.filename(), text_);
    if (target_ == nullptr) throw Error("say which target the input is for, with --target");
    const std::string name = fmt::format("{}-{:.8}", target_->name, name_for(input()));
    if (target_->scenario != nullptr) {
      return write_new_file(folder / (name + ".script"),
                            target_->scenario->script(
                                input(), [](std::string_view) { return true; }, "fuzz/" + name));
    }
    std::optional<Question> question =
        target_->codec != nullptr ? question_for(target_->codec->read(input())) : std::nullopt;
    if (!question)
      throw Error(fmt::format("no vector or script can hold this input: keep it in corpus/{}",
                              target_->name));
    question->vector.id = "fuzz/" + name;
    write_new_file(folder / (name + ".jsonl"), write_vector(question->vector) + "\n");
  }

  const ReproOptions& options_;
  std::filesystem::path path_;
  std::string text_;
  FindingHeader header_;
  const Target* target_ = nullptr;
};

}  // namespace

bool reproduce(const ReproOptions& options) { return Reproduction(options).run(); }

}  // namespace wireproof::fuzz

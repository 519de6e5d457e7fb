#include "fuzzers/campaign/journal.h"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr double kSecondsBetweenLogLines = 30;

// What write_file leaves if the program is killed inside it.
void remove_drafts(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (glob_matches(".*.*.tmp", entry.path().filename().string())) fs::remove(entry.path());
  }
}

Value read_record(const fs::path& file) {
  if (!fs::exists(file)) return {};
  try {
    return parse_json(read_file(file));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Journal::Journal(const CampaignOptions& options, std::string candidate) : options_(options) {
  const fs::path& folder = options.folder;
  fs::create_directories(folder);
  lock_.reset(std::fopen(folder.c_str(), "re"));
  if (!lock_ || ::flock(::fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0) {
    throw Error(
        fmt::format("another campaign is using {}: give this one its own --out", folder.string()));
  }
  const Value earlier = read_record(folder / "campaign.json");
  if (!earlier.is_null() && earlier["target"] != options.target->name) {
    throw Error(fmt::format("{} holds a campaign on {}: give this one its own --out",
                            folder.string(), preview(earlier["target"], 40)));
  }
  for (const fs::path& each : {folder, corpus_folder(), folder / "findings"}) {
    fs::create_directories(each);
    remove_drafts(each);
  }
  earlier_seconds_ = earlier["seconds"].number();
  earlier_executions_ = earlier["executions"].integer();
  Value::Array findings = earlier["findings"].items();
  std::erase_if(findings,
                [&](const Value& finding) { return !fs::exists(folder / finding["file"].text()); });
  print(fmt::format("Fuzzing {} on {} with seed {}{}\n", options.target->name, printable(candidate),
                    options.seed,
                    earlier.is_null() ? "" : ", resuming from " + printable(folder.string())));
  record_ = Value::map({{"format", 1},
                        {"target", options.target->name},
                        {"candidate", std::move(candidate)},
                        {"seed", options.seed},
                        {"executions", 0},
                        {"seconds", 0},
                        {"samples", earlier["samples"].items()},
                        {"findings", std::move(findings)}});
  next_log_line_ = earlier_seconds_ + kSecondsBetweenLogLines;
  save();
}

std::vector<Bytes> Journal::saved_inputs() const {
  std::vector<Bytes> inputs;
  for (const fs::path& file : files_in(corpus_folder())) inputs.push_back(read_file(file));
  return inputs;
}

void Journal::save_input(const Bytes& input) const {
  const fs::path file = corpus_folder() / name_for(input);
  if (!fs::exists(file)) write_file(file, input, IfExists::refuse);
}

void Journal::recheck(Subject& subject, const std::function<bool(const Finding&)>& is_known) {
  for (const fs::path& file : files_in(options_.folder / "findings")) {
    const FindingHeader header = read_finding_header(read_file(file), file);
    if (!header.input || header.target != options_.target->name ||
        file.extension() != subject.extension())
      continue;
    std::optional<Failure> failure = subject.failure_on(*header.input);
    if (!failure) {
      print(fmt::format("GONE {}\n", printable(file.string())));
      continue;
    }
    const Finding finding{*header.input, std::move(*failure)};
    if (!has_cause(finding.failure.cause) && !is_known(finding)) announce("STILL", finding, file);
  }
}

void Journal::add(const Subject& subject, const Finding& finding) {
  const Defect& defect = finding.failure.defect;
  const std::string name = "findings/" + finding_file_name(subject, finding);
  const fs::path file = options_.folder / name;
  if (!fs::exists(file)) {
    write_file(file, finding_text(*options_.target, subject, finding), IfExists::refuse);
    Value::Array findings = record_["findings"].items();
    findings.push_back(Value::map({{"file", name},
                                   {"rule", defect.rule},
                                   {"outcome", name_of(defect.outcome)},
                                   {"message", printable(abbreviate(defect.message, 400))},
                                   {"seconds", seconds()}}));
    record_.set("findings", std::move(findings));
    save();
  }
  announce("FOUND", finding, file);
}

void Journal::announce(std::string_view label, const Finding& finding, const std::string& file) {
  const Defect& defect = finding.failure.defect;
  causes_.insert(finding.failure.cause);
  ++(defect.outcome == Outcome::warn ? warnings_ : failing_);
  std::string repro = options_.repro;
  repro.replace(repro.find("{}"), 2, shell_quote(file));
  progress_.clear();
  print(fmt::format(
      "{} {} {}{}\n  cause  {}\n  repro  {}\n", label, name_of(defect.outcome), headline_of(defect),
      finding.failures == finding.tries
          ? ""
          : fmt::format(" (reproduced {} of {} times)", finding.failures, finding.tries),
      cause_id(*options_.target, finding.failure), printable(repro)));
  std::fflush(stdout);
}

void Journal::add_known(const std::string& cause, const std::string& reason) {
  if (!causes_.insert(cause).second) return;
  ++known_;
  progress_.clear();
  print(fmt::format("KNOWN fuzz/{}/{}{}\n", options_.target->name, cause,
                    reason.empty() ? "" : "  # " + printable(reason)));
}

void Journal::note_progress(std::uint64_t executions, std::size_t coverage) {
  executions_ = executions;
  coverage_ = coverage;
  if (progress_.is_due()) progress_.show(status());
  const double now = seconds();
  if (now >= next_log_line_ && !is_lively_terminal(STDERR_FILENO)) {
    fmt::print(stderr, "{}\n", status());
    next_log_line_ = now + kSecondsBetweenLogLines;
  }
  if (now < next_sample_) return;
  // Ever sparser, so that a campaign of weeks has a few hundred.
  next_sample_ = now + 0.5 + ((now - earlier_seconds_) / 30);
  Value::Array samples = record_["samples"].items();
  samples.push_back(Value::map({{"seconds", now},
                                {"executions", earlier_executions_ + executions},
                                {"coverage", coverage}}));
  record_.set("samples", std::move(samples));
  save();
}

bool Journal::finish() {
  next_sample_ = 0;
  note_progress(executions_, coverage_);
  progress_.clear();
  print(status() + "\n");
  return failing_ > 0;
}

void Journal::save() {
  record_.set("executions", earlier_executions_ + executions_);
  record_.set("seconds", seconds());
  write_file(options_.folder / "campaign.json", to_json(record_, JsonStyle::plain) + "\n",
             IfExists::replace);
}

double Journal::seconds() const {
  return std::round(
             (earlier_seconds_ + std::chrono::duration<double>(Clock::now() - start_).count()) *
             1000) /
         1000;
}

std::string Journal::status() const {
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  std::string text = fmt::format(
      "{} in {:.0f} s ({:.0f} a second), coverage {}, {}", counted(executions_, "execution"),
      elapsed, static_cast<double>(executions_) / elapsed, coverage_, counted(failing_, "finding"));
  if (warnings_ > 0) text += ", " + counted(warnings_, "warning");
  if (known_ > 0) text += ", " + counted(known_, "known failure");
  return text;
}

}  // namespace wireproof::fuzz

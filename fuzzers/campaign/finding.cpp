#include "fuzzers/campaign/finding.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof::fuzz {
namespace {

constexpr std::string_view kFindingTitle = "# A finding of wireproof fuzz.";

bool is_simpler(const Bytes& one, const Bytes& other) {
  return one.size() != other.size() ? one.size() < other.size() : one < other;
}

// Tries edits from `next` on, and takes the simplest of the first batch that has a failing one.
// `next` is left at that batch's first success.
bool take_a_simpler_input(Subject& subject, const std::vector<Edit>& edits, std::size_t& next,
                          Finding& best, const std::function<bool()>& has_time) {
  // Each crash or hang in a batch costs a restart.
  const std::size_t batch_size = best.failure.defect.outcome == Outcome::fail
                                     ? std::clamp<std::size_t>(100'000 / (best.input.size() + 1), 1,
                                                               (subject.batch_size() + 7) / 8)
                                     : 1;
  while (next < edits.size() && has_time()) {
    std::vector<Bytes> batch;
    std::vector<std::size_t> positions;
    for (; next < edits.size() && batch.size() < batch_size && has_time(); ++next) {
      Bytes input = edits[next]();
      if (!is_simpler(input, best.input)) continue;
      batch.push_back(std::move(input));
      positions.push_back(next);
    }
    std::vector<Execution> executions = subject.execute(batch);
    bool improved = false;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::optional<Failure>& failure = executions[i].failure;
      if (!failure || !failure->symptom.starts_with(best.failure.symptom) ||
          !is_simpler(batch[i], best.input))
        continue;
      if (!std::exchange(improved, true)) next = positions[i];
      best = {std::move(batch[i]), std::move(*failure)};
    }
    if (improved) return true;
  }
  return false;
}

std::string as_comments(std::string_view text) {
  std::string comments;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    comments += fmt::format("# {}\n", text.substr(0, end));
  }
  return comments;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return abbreviate(line, 200);
}

}  // namespace

Finding shrink(Subject& subject, const InputFormat& format, Finding finding,
               const std::function<bool()>& has_time) {
  for (bool improved = true; std::exchange(improved, false);) {
    std::size_t size = finding.input.size();
    std::size_t next = 0;
    while (take_a_simpler_input(subject, format.simplifications(finding.input), next, finding,
                                has_time)) {
      improved = true;
      if (2 * finding.input.size() > size) continue;
      // After a large step the bold edits are worth another try.
      size = finding.input.size();
      next = 0;
    }
  }
  return finding;
}

Finding confirm(Subject& subject, Finding finding) {
  constexpr std::size_t kTriesIfSteady = 5;
  constexpr std::size_t kTriesIfNot = 20;
  // A hang takes the whole timeout each time.
  const bool hangs = finding.failure.defect.outcome == Outcome::timeout;
  const auto is_settled = [&] {
    if (hangs) return finding.failures > 0 || finding.tries == kTriesIfSteady;
    return finding.tries == (finding.failures == finding.tries ? kTriesIfSteady : kTriesIfNot);
  };
  subject.restart();
  for (finding.failures = finding.tries = 0; !is_settled(); ++finding.tries) {
    std::optional<Failure> failure = subject.failure_on(finding.input);
    if (!failure) continue;
    const bool only_warns = failure->defect.outcome == Outcome::warn;
    if (only_warns && !hangs && finding.failure.defect.outcome != Outcome::warn) continue;
    ++finding.failures;
    // A hang was only suspected: what counts is what happens with the whole timeout.
    if (hangs || failure->cause == finding.failure.cause) finding.failure = std::move(*failure);
  }
  return finding;
}

std::string cause_id(const Target& target, const Failure& failure) {
  return fmt::format("fuzz/{}/{}", target.name, failure.cause);
}

std::string finding_id(const Target& target, const Finding& finding) {
  return fmt::format("{}/{:.8}", cause_id(target, finding.failure), name_for(finding.input));
}

std::string finding_file_name(const Subject& subject, const Finding& finding) {
  const Defect& defect = finding.failure.defect;
  return fmt::format("{}-{}-{:.8}{}", defect.rule.empty() ? finding.failure.cause : defect.rule,
                     name_of(defect.outcome), name_for(finding.input), subject.extension());
}

std::string finding_text(const Target& target, const Subject& subject, const Finding& finding) {
  const Defect& defect = finding.failure.defect;
  return fmt::format(
      "{} `wireproof repro FILE` tries it again.\n"
      "# target: {}\n# cause: {}\n# outcome: {}\n# candidate: {}\n# reproduced: {} of {} times, "
      "after a restart\n"
      "#\n{}#\n# input: {}\n{}",
      kFindingTitle, target.name, cause_id(target, finding.failure), name_of(defect.outcome),
      one_line(subject.name()), finding.failures, finding.tries,
      as_comments(format_details(details_of(defect, "", ""))), to_hex(finding.input),
      subject.case_text(finding.input, finding_id(target, finding)));
}

std::string headline_of(const Defect& defect) {
  return one_line(defect.rule.empty() ? defect.message : defect.rule + ": " + defect.message);
}

FindingHeader read_finding_header(std::string_view text, const std::string& file) {
  FindingHeader header;
  if (!text.substr(0, 100).contains(kFindingTitle)) return header;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view line = clean_line(text.substr(0, end));
    text.remove_prefix(end);
    const std::string_view rest = trim(line.substr(std::min(line.find(':'), line.size() - 1) + 1));
    if (line.starts_with("# target:")) header.target = rest;
    if (line.starts_with("# cause:")) header.cause = rest;
    if (line.starts_with("# outcome:")) header.outcome = rest;
    try {
      if (line.starts_with("# input:")) header.input = from_hex(rest);
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", file, number, error.what()));
    }
  }
  return header;
}

}  // namespace wireproof::fuzz

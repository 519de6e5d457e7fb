#include "harness/runner/known_failures.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/core/text.h"

namespace wireproof {
namespace {

// Such entries name fuzzer findings by their cause, not cases.
constexpr std::string_view kFindingPrefix = "fuzz/";

Selection cases_matching(const Suite& suite, const std::string& glob) {
  Selection matching;
  if (!glob.contains('*')) {
    if (const Case* exact = suite.find(glob)) matching.push_back(exact);
    return matching;
  }
  for (const Case& entry : suite.cases()) {
    if (glob_matches(glob, entry.id)) matching.push_back(&entry);
  }
  return matching;
}

bool is_stale(const KnownFailures::Entry& entry, const Suite& suite) {
  return !entry.glob.starts_with(kFindingPrefix) && cases_matching(suite, entry.glob).empty();
}

std::string entry_line(std::string_view id, std::string_view reason) {
  return reason.empty() ? fmt::format("{}\n", id) : fmt::format("{}  # {}\n", id, reason);
}

}  // namespace

KnownFailures::KnownFailures(std::string text, std::string file)
    : text_(std::move(text)), file_(std::move(file)) {
  for_each_line(text_, file_, [&](std::string_view line, std::size_t number) {
    const std::size_t mark = std::min(line.find('#'), line.size());
    const Entry& entry = entries_.emplace_back(
        Entry{std::string(trim(line.substr(0, mark))),
              std::string(trim(line.substr(std::min(mark + 1, line.size())))), number});
    if (split_words(entry.glob).size() > 1)
      throw Error("a line has one case id or glob; put # before a reason");
    std::string id = entry.glob;
    std::ranges::replace(id, '*', 'x');
    check_case_id(id);
    if (entry.glob.contains('*')) {
      globs_.push_back(entries_.size() - 1);
    } else {
      exact_.emplace(entry.glob, entries_.size() - 1);
    }
  });
}

const KnownFailures::Entry* KnownFailures::find(const std::string& id) const {
  if (const auto found = exact_.find(id); found != exact_.end()) return &entries_[found->second];
  for (const std::size_t index : globs_) {
    if (glob_matches(entries_[index].glob, id)) return &entries_[index];
  }
  return nullptr;
}

void KnownFailures::apply(CaseResult& result) const {
  const Entry* entry = find(result.id);
  if (entry == nullptr || result.outcome == Outcome::skip) return;
  const bool passed = result.outcome == Outcome::pass;
  result.outcome = passed ? Outcome::unexpected_pass : Outcome::known_failure;
  result.note =
      passed ? fmt::format("it passes, but {}:{} lists it as a known failure", file_, entry->line)
             : entry->reason;
}

std::vector<std::string> KnownFailures::stale_entries(const Suite& suite) const {
  std::vector<std::string> sentences;
  for (const Entry& entry : entries_) {
    if (is_stale(entry, suite))
      sentences.push_back(fmt::format("{}:{}: {} matches no case", file_, entry.line, entry.glob));
  }
  return sentences;
}

std::string KnownFailures::mended(const Suite& suite,
                                  const std::vector<CaseResult>& results) const {
  std::set<std::string_view> passing;
  std::string additions;
  for (const CaseResult& result : results) {
    if (result.outcome == Outcome::unexpected_pass) {
      passing.insert(result.id);
    } else if (fails_the_run(result.outcome)) {
      additions += entry_line(result.id, result.defect->rule);
    }
  }
  std::map<std::size_t, std::string> replacements;  // by line
  for (const Entry& entry : entries_) {
    Selection listed = cases_matching(suite, entry.glob);
    const std::size_t dropped =
        std::erase_if(listed, [&](const Case* each) { return passing.contains(each->id); });
    if (dropped == 0 && !is_stale(entry, suite)) continue;
    std::string& lines = replacements[entry.line];
    for (const Case* each : listed) lines += entry_line(each->id, entry.reason);
  }
  std::string text;
  std::string_view rest = text_;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    text += replacements.contains(number) ? replacements[number] : std::string(line) + '\n';
  }
  return text + additions;
}

}  // namespace wireproof

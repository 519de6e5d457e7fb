#include "reports/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof {
namespace {

// One fault often fails dozens of cases, and the first few tell it all.
constexpr std::size_t kDetailedForARule = 2;
constexpr std::size_t kListedForARule = 8;

class ConsoleWriter {
 public:
  ConsoleWriter(const Report& report, const ConsoleOptions& options)
      : report_(report), options_(options) {}

  std::string write() {
    for (const CaseResult& result : report_.cases) write_case(result);
    write_broken_rules();
    write_skips();
    for (const std::string& problem : report_.problems)
      out_ += paint("31", "ERROR ") + printable(problem) + '\n';
    for (const std::string& hint : report_.hints) out_ += printable(hint) + '\n';
    std::string name = printable(report_.candidate);
    std::ranges::replace(name, '\n', ' ');
    out_ += fmt::format("Judged {} in {:.1f} s\n", name, report_.seconds);
    return out_ + paint(report_.failed() ? "1;31" : "1;32", summary_of(report_)) + '\n';
  }

 private:
  void write_case(const CaseResult& result) {
    const bool is_news = fails_the_run(result.outcome) || result.outcome == Outcome::warn;
    const bool is_stress = is_stress_case(result.id) && result.outcome != Outcome::skip;
    std::size_t seen = 0;
    if (is_news && result.defect) {
      ++cases_by_rule_[result.defect->rule];
      seen = ++cases_by_kind_[{result.defect->rule, result.outcome}];
    }
    if (!options_.verbose && !is_stress && (!is_news || seen > kListedForARule)) return;
    std::string label(name_of(result.outcome));
    if (is_news)
      std::ranges::transform(label, label.begin(), [](char c) { return std::toupper(c); });
    const char* colour = fails_the_run(result.outcome)     ? "1;31"
                         : result.outcome == Outcome::pass ? "32"
                                                           : "33";
    out_ += paint(colour, label) + ' ' + paint("1", result.id);
    if (result.peak_memory)
      out_ += fmt::format("  {:.2f} s, {} MiB", result.seconds, *result.peak_memory >> 20U);
    if (result.defect && (options_.verbose || seen <= kDetailedForARule)) {
      out_ += '\n' + format_details(details_of(result, report_)) + '\n';
    } else {
      const std::string headline = headline_of(result);
      out_ += headline.empty() ? "\n" : "  " + headline + '\n';
    }
  }

  void write_broken_rules() {
    if (cases_by_rule_.empty()) return;
    if (!out_.ends_with("\n\n")) out_ += '\n';
    out_ += "Rules broken:\n";
    bool is_abridged = false;
    for (const auto& [rule, count] : cases_by_rule_) {
      out_ += fmt::format("  {:<34} {}\n", rule, counted(count, "case"));
      is_abridged |= count > kDetailedForARule;
    }
    if (is_abridged && !options_.verbose) out_ += "Add --verbose to see every case in full.\n";
  }

  // Reasons that differ only in their last word share a line.
  void write_skips() {
    std::map<std::string_view, std::map<std::string_view, std::size_t>> groups;
    for (const CaseResult& result : report_.cases) {
      const std::string_view why = result.note;
      const std::size_t last_word = why.rfind(' ') + 1;
      if (result.outcome == Outcome::skip)
        ++groups[why.substr(0, last_word)][why.substr(last_word)];
    }
    for (const auto& [start, endings] : groups) {
      std::size_t total = 0;
      std::string why(start);
      for (const auto& [ending, count] : endings) {
        why += fmt::format("{}{}", total > 0 ? ", " : "", ending);
        if (endings.size() > 1) why += fmt::format(" ({})", count);
        total += count;
      }
      out_ += fmt::format("Skipped {}: {}\n", counted(total, "case"), printable(why));
    }
  }

  std::string paint(std::string_view style, std::string_view text) const {
    return options_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  const Report& report_;
  const ConsoleOptions& options_;
  std::map<std::string, std::size_t> cases_by_rule_;
  std::map<std::pair<std::string, Outcome>, std::size_t> cases_by_kind_;
  std::string out_;
};

}  // namespace

bool is_lively_terminal(int descriptor) {
  const auto setting = [](const char* name) {
    const char* text = std::getenv(name);
    return std::string_view(text != nullptr ? text : "");
  };
  return ::isatty(descriptor) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

ProgressLine::ProgressLine() : enabled_(is_lively_terminal(STDERR_FILENO)) {}

bool ProgressLine::is_due() const {
  return enabled_ && std::chrono::steady_clock::now() - last_shown_ > std::chrono::milliseconds(80);
}

void ProgressLine::show(std::string_view text) {
  if (!enabled_) return;
  fmt::print(stderr, "\r{}\x1b[K", text);
  visible_ = true;
  last_shown_ = std::chrono::steady_clock::now();
}

void ProgressLine::clear() {
  if (std::exchange(visible_, false)) static_cast<void>(std::fputs("\r\x1b[K", stderr));
}

std::string console_report(const Report& report, const ConsoleOptions& options) {
  return ConsoleWriter(report, options).write();
}

}  // namespace wireproof

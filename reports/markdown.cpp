#include "reports/markdown.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/core/text.h"
#include "reports/details.h"

namespace wireproof {
namespace {

constexpr std::size_t kMostMarkdownBytes = 900'000;
constexpr std::size_t kMostEvidenceBytes = 16'000;
constexpr std::size_t kMostInlineBytes = 300;
constexpr std::size_t kMostOtherCasesNamed = 10;

// More backticks than any run of them in the text, which therefore cannot end its own quotation.
std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

std::string code_span(std::string_view text) {
  std::string line;
  for (const char character : abbreviate(printable(text), kMostInlineBytes)) {
    // A bar would end a table's cell, and renderers differ on how to escape one.
    if (character == '|') {
      line += "\\u007c";
    } else {
      line += character == '\n' ? ' ' : character;
    }
  }
  if (line.empty()) return line;
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(line, 1), line.contains('`') ? " " : "", line);
}

std::string code_block(std::string_view text) {
  const std::string shown = abbreviate(text, kMostEvidenceBytes);
  return fmt::format("{0}text\n{1}{2}{0}\n", fence_for(shown, 3), shown,
                     shown.ends_with('\n') ? "" : "\n");
}

std::string_view sign_of(bool failed) { return failed ? "❌" : "✅"; }

class MarkdownWriter {
 public:
  explicit MarkdownWriter(const Dossier& dossier) : dossier_(dossier) {}

  std::string write() {
    add(fmt::format("## Wireproof: {}\n\n| | Candidate | Result |\n|---|---|---|\n",
                    dossier_.failed() ? "failed" : "passed"));
    for (const Report& run : dossier_.runs) {
      add(fmt::format("| {} | {} | {} |\n", sign_of(run.failed()), code_span(run.candidate),
                      summary_of(run)));
    }
    for (const CampaignReport& campaign : dossier_.campaigns) {
      add(fmt::format("| {} | {} | Fuzzing {}: {} |\n", sign_of(campaign.failed()),
                      code_span(campaign.candidate), code_span(campaign.target),
                      campaign.summary()));
    }
    write_matrix();
    for (const Report& run : dossier_.runs) write_run(run);
    for (const CampaignReport& campaign : dossier_.campaigns) write_findings(campaign);
    return is_full_ ? out_ + "\nThe rest does not fit here. The HTML report has it all.\n" : out_;
  }

 private:
  void write_matrix() {
    std::map<std::string, std::vector<std::string>> rows;
    std::string head = "\n| Rule broken |";
    std::string ruler = "\n|---|";
    for (std::size_t i = 0; i < dossier_.runs.size(); ++i) {
      head += fmt::format(" {} |", code_span(dossier_.runs[i].candidate));
      ruler += "---|";
      for (const Breach& breach : breaches_of(dossier_.runs[i])) {
        if (breach.rule.empty()) continue;
        std::vector<std::string>& cells = rows[breach.rule];
        cells.resize(dossier_.runs.size());
        cells[i] += fmt::format("{} {} ", breach.fails() ? "❌" : "⚠️",
                                counted(breach.results.size(), "case"));
      }
    }
    if (!rows.empty()) add(head + ruler + '\n');
    for (const auto& [rule, cells] : rows) {
      std::string row = fmt::format("| {} |", code_span(rule));
      for (const std::string& cell : cells) row += fmt::format(" {}|", cell);
      add(row + '\n');
    }
  }

  void write_run(const Report& run) {
    if (dossier_.runs.size() > 1) add(fmt::format("\n### {}\n", code_span(run.candidate)));
    for (const std::string& problem : run.problems)
      add(fmt::format("\n❌ {}\n", code_span(problem)));
    for (const Breach& breach : breaches_of(run)) write_breach(breach, run);
    for (const std::string& hint : run.hints) add('\n' + code_block(printable(hint)));
    std::map<std::string_view, std::size_t> skips;
    for (const CaseResult& result : run.cases) {
      if (result.outcome == Outcome::skip) ++skips[result.note];
    }
    if (!skips.empty()) add("\n");
    for (const auto& [why, count] : skips)
      add(fmt::format("- Skipped {}: {}\n", counted(count, "case"), code_span(why)));
  }

  void write_breach(const Breach& breach, const Report& run) {
    const CaseResult& first = *breach.results.front();
    std::string text = fmt::format("{} {}\n{}", name_of(first.outcome), first.id,
                                   format_details(details_of(first, run)));
    const std::size_t others = breach.results.size() - 1;
    for (std::size_t i = 1; i <= std::min(others, kMostOtherCasesNamed); ++i) {
      text += fmt::format("{} {}\n", name_of(breach.results[i]->outcome), breach.results[i]->id);
    }
    if (others > kMostOtherCasesNamed)
      text += fmt::format("and {} more\n", others - kMostOtherCasesNamed);
    add(fmt::format("\n<details{}><summary>\n\n{}: {}\n\n</summary>\n\n{}\n</details>\n",
                    std::exchange(is_first_breach_, false) ? " open" : "",
                    breach.rule.empty() ? "Unexpected passes" : code_span(breach.rule),
                    counted(breach.results.size(), "case"), code_block(text)));
  }

  void write_findings(const CampaignReport& campaign) {
    if (campaign.findings.empty()) return;
    add(fmt::format(
        "\n### Findings of {}, seed {}\n\n| Outcome | Rule | Problem | File |\n|---|---|---|---|\n",
        code_span(campaign.target), code_span(campaign.seed)));
    for (const CampaignReport::Finding& finding : campaign.findings) {
      add(fmt::format("| {} | {} | {} | {} |\n", name_of(finding.outcome), code_span(finding.rule),
                      code_span(finding.message), code_span(finding.file)));
    }
  }

  // A piece goes in whole or not at all, so a full page never ends inside a quotation.
  void add(std::string_view piece) {
    is_full_ |= out_.size() + piece.size() > kMostMarkdownBytes;
    if (!is_full_) out_ += piece;
  }

  const Dossier& dossier_;
  std::string out_;
  bool is_full_ = false;
  bool is_first_breach_ = true;
};

}  // namespace

std::string markdown_report(const Dossier& dossier) { return MarkdownWriter(dossier).write(); }

}  // namespace wireproof

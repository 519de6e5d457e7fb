#include "harness/cli/trace_verdict.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cli/command_line.h"
#include "harness/core/catalogue.h"
#include "harness/core/files.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kShownForARule = 3;
constexpr std::size_t kShownOfALine = 300;

}  // namespace

void TraceVerdict::add(const TraceEvent& event, std::span<const Violation> violations) {
  ++events_;
  connections_ = std::max<std::size_t>(connections_, event.connection + 1);
  for (const Violation& violation : violations) {
    if (++counts_[{violation.rule, violation.side}] > kShownForARule && !verbose_) continue;
    std::string headline =
        printable(fmt::format("{}:{}: {}: the {} breaks {}: {}", file_, event.line,
                              is_advisory(violation.rule) ? "warning" : "error",
                              name_of(violation.side), violation.rule, violation.message));
    std::ranges::replace(headline, '\n', ' ');
    print(fmt::format("{}\n    {}\n", headline, printable(abbreviate(event.text, kShownOfALine))));
    static_cast<void>(std::fflush(stdout));
  }
}

int TraceVerdict::conclude() const {
  if (events_ == 0) throw Error("no conversation took place, so nothing was judged");
  std::size_t errors = 0;
  std::size_t warnings = 0;
  if (!counts_.empty()) print("Rules broken:\n");
  for (const auto& [broken, count] : counts_) {
    const auto& [rule, side] = broken;
    (is_advisory(rule) ? warnings : errors) += count;
    print(fmt::format("  {:<34} by the {}, {}\n", rule, name_of(side), counted(count, "time")));
  }
  print(fmt::format("{} on {}: {}, {}\n", counted(events_, "event"),
                    counted(connections_, "connection"), counted(errors, "error"),
                    counted(warnings, "warning")));
  return errors == 0 ? kExitOk : kExitRuleBroken;
}

}  // namespace wireproof

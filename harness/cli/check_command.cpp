#include <fmt/core.h>

#include "harness/cli/common_options.h"
#include "harness/cli/trace_verdict.h"
#include "harness/core/files.h"
#include "harness/core/text.h"
#include "harness/trace/private_file.h"
#include "harness/trace/replay_script.h"
#include "harness/trace/trace_reader.h"

namespace wireproof {
namespace {

struct CheckCommand {
  std::string trace;
  std::string replay;
  std::string out;
  bool verbose = false;

  int run() const {
    if (replay.empty() != out.empty()) throw Error("--replay ROLE and --out FILE go together");
    if (!out.empty() && !out.ends_with(".script")) throw Error("a script's name ends in .script");
    TraceVerdict verdict(trace, verbose);
    std::optional<TraceJudge> judge;
    std::optional<ReplayScript> script;
    const std::size_t cut_line = read_trace(trace, [&](const TraceHeader& header,
                                                       const TraceEvent& event) {
      if (!judge && !replay.empty()) script.emplace(find_role(replay), header);
      if (!judge) {
        judge.emplace(header, [&](const Observation& seen, std::span<const Violation> violations) {
          if (script) script->observe(seen, violations);
        });
      }
      if (script) script->begin(event);
      verdict.add(event, judge->judge(event));
    });
    if (cut_line != 0) print(fmt::format("Line {} is cut short, and was left out.\n", cut_line));
    if (!judge) throw Error(trace + " holds no events");
    if (script) write_script(*script);
    return verdict.conclude();
  }

  void write_script(const ReplayScript& script) const {
    const std::string id = replay_case_id(std::filesystem::path(out).stem().string());
    // It holds all that the trace does.
    PrivateFile(out).write(script.text(id));
    print(printable(fmt::format("Wrote {}. Run it with: {} run {} --vectors {} -- ADAPTER\n", out,
                                shell_quote(program_name()), id, shell_quote(out))));
  }
};

}  // namespace

void add_check_command(Command& program) {
  Command command = program.add("check", "Judge a recorded trace, or turn it into a script",
                                "  wireproof check bug.trace\n  wireproof check bug.trace --replay "
                                "pi-server --out bug.script");
  const auto check = std::make_shared<CheckCommand>();
  std::vector<std::string> roles;
  for (const Protocol& protocol : protocols()) {
    for (const Role& role : protocol.roles) roles.emplace_back(role.name);
  }
  command.option("TRACE", "", check->trace, "The trace; - is standard input").required();
  command.option("--replay", "ROLE", check->replay, "Make a script that tests this role")
      .one_of(roles);
  command.option("--out", "FILE", check->out, "The new .script file for --replay");
  command.flag("--verbose,-v", check->verbose,
               "Show every violation, not only the first of each rule");
  command.action([check] { return check->run(); });
}

}  // namespace wireproof

#include "harness/cli/common_options.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <thread>

#include "harness/core/files.h"
#include "reports/console.h"

namespace wireproof {

void SuiteOptions::add_to(Command& command) {
  command.option("--vectors", "DIR", paths, "Add your own vectors and scripts to the suite");
}

Suite SuiteOptions::load() const {
  Suite suite = Suite::built_in();
  for (const std::string& path : paths) suite.add_path(path);
  return suite;
}

void CandidateOptions::add_to(Command& to) {
  to.option("--timeout", "SECONDS", timeout_seconds,
            "When a silent candidate counts as hung (default 10)")
      .between(0.01, 86400);
  to.candidate_command(command);
}

AdapterOptions CandidateOptions::adapter_options() const {
  return {command, std::chrono::duration_cast<Clock::duration>(
                       std::chrono::duration<double>(timeout_seconds))};
}

std::string CandidateOptions::shell_words() const {
  std::string words;
  if (timeout_seconds != CandidateOptions().timeout_seconds)
    words += fmt::format(" --timeout {}", timeout_seconds);
  return command.empty() ? words : words + " -- " + shell_command(command);
}

void LimitOptions::add_to(Command& command) {
  command.option("--limit", "NAME=N", settings, "Set a limit, such as maxFrameLength=1024");
}

Limits LimitOptions::read(std::span<const LimitSpec> known) const {
  Limits limits = Value::map();
  for (const std::string_view setting : settings) {
    const std::string_view name = setting.substr(0, setting.find('='));
    const std::string_view digits = setting.substr(std::min(name.size() + 1, setting.size()));
    const auto spec = std::ranges::find(known, name, &LimitSpec::name);
    if (spec == known.end()) {
      std::string names;
      for (const LimitSpec& limit : known) names += fmt::format("; there is {}", limit.name);
      throw Error(fmt::format("there is no limit \"{}\" here{}", name, names));
    }
    std::int64_t amount = -1;
    if (std::from_chars(digits.begin(), digits.end(), amount).ptr != digits.end() || amount < 0 ||
        amount > spec->highest) {
      throw Error(fmt::format("{} must be from 0 to {}", name, spec->highest));
    }
    limits.set(name, amount);
  }
  return limits;
}

Limits LimitOptions::read(const Role& role) const {
  const std::span<const LimitSpec> of_messages = role.protocol->client_messages->limits();
  std::vector<LimitSpec> known(of_messages.begin(), of_messages.end());
  for (const std::string_view name : role.capabilities) {
    if (std::ranges::find(known, name, &LimitSpec::name) == known.end())
      known.push_back({name, 0, UINT32_MAX});
  }
  return read(known);
}

void ReportOptions::add_to(Command& command) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const ReportFormat& format = report_formats()[i];
    command.option(fmt::format("--{}", format.name), "FILE", paths[i], std::string(format.help));
  }
  command.flag("--verbose,-v", verbose, "Show every case, and every failure in full");
}

int ReportOptions::deliver(const Report& report) const {
  print(console_report(report, {.colour = is_lively_terminal(STDOUT_FILENO), .verbose = verbose}));
  static_cast<void>(std::fflush(stdout));
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!paths[i].empty())
      write_file(paths[i], report_formats()[i].write(report), IfExists::replace);
  }
  if (report.failed()) return kExitRuleBroken;
  if (report.count(Outcome::skip) == report.cases.size())
    throw Error("every case was skipped, so nothing was judged");
  return kExitOk;
}

std::size_t default_job_count() {
  // More adapters than this cost more to start than they save.
  constexpr unsigned kMost = 4;
  return std::clamp(std::thread::hardware_concurrency(), 1U, kMost);
}

std::vector<std::string> layer_names() {
  std::vector<std::string> names;
  for (const Protocol& protocol : protocols()) {
    for (const Layer* layer : protocol.layers) names.emplace_back(layer->name());
  }
  return names;
}

std::vector<std::string> protocol_names() {
  std::vector<std::string> names;
  for (const Protocol& protocol : protocols()) names.emplace_back(protocol.name);
  return names;
}

}  // namespace wireproof

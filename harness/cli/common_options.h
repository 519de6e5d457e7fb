#pragma once

#include <string>
#include <vector>

#include "harness/candidate/adapter.h"
#include "harness/cli/command_line.h"
#include "harness/runner/suite.h"
#include "reports/report_files.h"

// Options that several commands share. Each struct adds itself to a command, and is read
// afterwards.
namespace wireproof {

// --vectors
struct SuiteOptions {
  std::vector<std::string> paths;

  void add_to(Command& command);
  Suite load() const;
};

// --timeout and -- COMMAND...
struct CandidateOptions {
  CommandLine command;
  double timeout_seconds = 10;

  void add_to(Command& to);
  AdapterOptions adapter_options() const;
  // The same options, as words of a shell command.
  std::string shell_words() const;
};

// --limit NAME=N
struct LimitOptions {
  std::vector<std::string> settings;

  void add_to(Command& command);
  // Throws Error on a name that is not in `known`, or an amount over its highest.
  Limits read(std::span<const LimitSpec> known) const;
  // The limits of a role: those of its messages, and its own.
  Limits read(const Role& role) const;
};

// --json FILE, --junit FILE and so on
struct ReportOptions {
  std::vector<std::string> paths = std::vector<std::string>(report_formats().size());
  bool verbose = false;

  void add_to(Command& command);
  // Prints the console report, writes the files, and returns the exit status.
  int deliver(const Report& report) const;
};

std::size_t default_job_count();
std::vector<std::string> layer_names();
std::vector<std::string> protocol_names();

}  // namespace wireproof

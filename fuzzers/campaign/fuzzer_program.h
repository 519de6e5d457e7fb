#pragma once

#include <atomic>
#include <functional>

#include "harness/candidate/process.h"

namespace wireproof::fuzz {

// The file that `make fuzzers` builds under this name. Empty if it is not there, as in an
// installed Wireproof.
std::string built_fuzzer_file(std::string_view name);

struct ProgramRun {
  std::string output;                 // the last part of both streams
  std::optional<std::string> ending;  // nothing if it had to be stopped

  bool succeeded() const { return ending == "exited with status 0"; }
};

// `words` are NAME=VALUE settings, then the command. `keeps_going` is asked a few times a second.
ProgramRun run_fuzzer(const CommandLine& words,
                      const std::function<bool(std::string_view output)>& keeps_going);

}  // namespace wireproof::fuzz

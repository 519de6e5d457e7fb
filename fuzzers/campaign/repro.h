#pragma once

#include <string>

#include "harness/candidate/adapter.h"

namespace wireproof::fuzz {

struct ReproOptions {
  std::string file;
  std::string target{};      // of a raw input; if empty, its path says, or else all are tried
  AdapterOptions adapter{};  // with no command, the input runs in process
  std::string fuzzer{};
  bool minimize = false;
  std::string promote_to{};
};

// Prints what happens to the finding or the raw input now, and says whether the fault is there.
bool reproduce(const ReproOptions& options);

}  // namespace wireproof::fuzz

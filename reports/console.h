#pragma once

#include <chrono>
#include <string>

#include "harness/core/result.h"

namespace wireproof {

// Whether the descriptor is a terminal that wants colour and progress.
bool is_lively_terminal(int descriptor);

// One line on standard error that rewrites itself. It shows only on a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine() { clear(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  // Whether it is time to show a new text.
  bool is_due() const;
  void show(std::string_view text);
  void clear();

 private:
  bool enabled_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point last_shown_;
};

struct ConsoleOptions {
  bool colour = false;
  bool verbose = false;  // every case, and the evidence for every defect
};

std::string console_report(const Report& report, const ConsoleOptions& options);

}  // namespace wireproof

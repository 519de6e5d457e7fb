#pragma once

#include <map>

#include "harness/trace/trace_judge.h"

namespace wireproof {

// Prints the violations of a trace as they are found, and a summary at its end.
class TraceVerdict {
 public:
  TraceVerdict(std::string file, bool verbose) : file_(std::move(file)), verbose_(verbose) {}

  void add(const TraceEvent& event, std::span<const Violation> violations);
  // Returns the exit status. Throws Error if there was nothing to judge.
  int conclude() const;

 private:
  std::string file_;
  bool verbose_;
  std::size_t events_ = 0;
  std::size_t connections_ = 0;
  std::map<std::pair<std::string, Side>, std::size_t> counts_;
};

}  // namespace wireproof

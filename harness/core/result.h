#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/core/annotation.h"

namespace wireproof {

enum class Outcome : std::uint8_t {
  pass,
  warn,
  fail,
  crash,
  timeout,
  known_failure,
  unexpected_pass,
  skip
};

constexpr std::array<std::string_view, 8> kOutcomeNames = {
    "pass", "warn", "fail", "crash", "timeout", "known-failure", "unexpected-pass", "skip"};

constexpr std::string_view name_of(Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

constexpr bool fails_the_run(Outcome outcome) {
  return outcome == Outcome::fail || outcome == Outcome::crash || outcome == Outcome::timeout ||
         outcome == Outcome::unexpected_pass;
}

// Such a case runs only when asked for, and reports its time and peak memory.
constexpr bool is_stress_case(std::string_view id) { return id.contains("/stress/"); }

// Such a case is as large as a default limit allows: 16 MiB, or a million elements.
constexpr bool is_huge_case(std::string_view id) { return id.contains("/default-limit/"); }

// The candidate crashed, hung or broke the adapter protocol, and must be started again.
class CandidateFailure : public std::runtime_error {
 public:
  CandidateFailure(Outcome outcome, std::string_view what);
  Outcome outcome() const { return outcome_; }

 private:
  Outcome outcome_;
};

// An event of a scenario, in the words of a script.
struct TranscriptLine {
  std::string connection;  // empty for the unnamed one, and for the adapter
  char arrow = '>';        // > < ! =, or ' ' for a remark
  std::string text;
};

// What a candidate did wrong, with the evidence. Its text is the candidate's in part, and not yet
// safe to show.
struct Defect {
  Outcome outcome = Outcome::fail;  // warn, fail, crash or timeout
  std::string rule{};
  std::string message{};
  std::string expected{};
  std::string actual{};
  std::string delivery{};  // unless whole
  std::string input{};     // the value or the steps that were given, and any limits
  std::vector<AnnotatedRow> bytes{};
  std::vector<TranscriptLine> transcript{};
  std::string standard_error{};
};

struct CaseResult {
  std::string id{};
  std::vector<std::string> rules{};
  std::string reason{};
  std::string source{};  // FILE:LINE
  Outcome outcome = Outcome::pass;
  std::optional<Defect> defect{};
  std::string note{};  // why it is skipped, or listed as a known failure
  double seconds = 0;
  std::optional<std::size_t> peak_memory{};  // bytes of growth, where it was measured
};

// A finished run.
struct Report {
  std::string candidate{};  // its own name for itself
  std::string rerun{};      // a shell command that runs the case put in place of {}
  std::vector<CaseResult> cases{};
  // What fails the run besides its cases, such as a stale known failure.
  std::vector<std::string> problems{};
  std::vector<std::string> hints{};
  std::string shard{};  // "I/N", if the run was one part of a selection
  double seconds = 0;

  std::size_t count(Outcome outcome) const;
  bool failed() const;
  std::string rerun_command(const CaseResult& result) const;
};

}  // namespace wireproof

#pragma once

#include <memory>
#include <span>
#include <stdexcept>

#include "fuzzers/inputs/codec_format.h"
#include "fuzzers/scenarios/scenario.h"

namespace wireproof::fuzz {

// Its first line names the invariant, and is the same for every input that breaks it.
class BrokenInvariant : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// What a fuzzer prints before it.
constexpr std::string_view kInvariantMark = "Broken invariant: ";

inline void require(bool holds, const char* invariant) {
  if (!holds) throw BrokenInvariant(invariant);
}

// The one registry behind libFuzzer, AFL++, corpus replay, `fuzz` and `repro`.
struct Target {
  std::string name;
  std::shared_ptr<const InputFormat> format;
  // Gives the input to Wireproof's own code, with no clock and no state. Any exception is a fault.
  std::function<void(std::string_view input)> run;
  // With one of these, the target can test a candidate too.
  const CodecFormat* codec = nullptr;
  const scenarios::Scenario* scenario = nullptr;
  // Under the sanitizers, one of the format's mutations costs as much as dozens of its runs.
  bool is_quick = false;
};

std::span<const Target> all_targets();
std::vector<std::string> target_names();
// Throws Error.
const Target& find_target(std::string_view name);

// The parts of the registry.
std::vector<Target> codec_targets();
std::vector<Target> role_targets();
std::vector<Target> parser_targets();

}  // namespace wireproof::fuzz

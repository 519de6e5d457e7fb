#pragma once

#include <memory>
#include <optional>
#include <span>

#include "fuzzers/targets/target.h"
#include "harness/runner/adapter_judge.h"

namespace wireproof::fuzz {

struct Failure {
  Defect defect{};
  // What makes two findings the same, as a path.
  std::string cause{};
  // What must stay while the input shrinks. A longer symptom is a case of a shorter one.
  std::string symptom{};
};

struct Execution {
  std::optional<Failure> failure{};
  std::vector<std::uint32_t> features{};
  bool is_judged = true;  // false if the input could not be given
};

// What a target's inputs are tried on.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual std::string name() const = 0;
  virtual std::vector<Execution> execute(std::span<const Bytes> inputs) = 0;
  // How many inputs are worth giving at once.
  virtual std::size_t batch_size() const { return 1; }
  // The next execution meets a process that has seen nothing.
  virtual void restart() {}
  virtual void set_timeout(Clock::duration timeout) = 0;

  // The ending of a finding's file, and the case that it holds, if `run` can take one.
  virtual std::string_view extension() const = 0;
  virtual std::string case_text(const Bytes& input, const std::string& id) const = 0;

  // How a case of the suite fails, if it is of this target's kind and does.
  virtual std::optional<Failure> failure_of(const Case& /*entry*/) { return std::nullopt; }
  // The blocks of the candidate's own code that have run since the last call.
  virtual std::optional<std::vector<std::uint32_t>> take_coverage() { return std::nullopt; }

  std::optional<Failure> failure_on(const Bytes& input) { return execute({&input, 1})[0].failure; }
};

// Throws Error if the command is not an adapter. Null if the adapter offers nothing of the target.
std::unique_ptr<Subject> adapter_subject(const Target& target, const AdapterOptions& options);
// A libFuzzer program, run once for each input. With no program, the target runs in this process.
std::unique_ptr<Subject> program_subject(const Target& target, const std::string& program);

// The first words of a message as a part of a path, without what it quotes and counts.
std::string slug_of(std::string_view message);

}  // namespace wireproof::fuzz

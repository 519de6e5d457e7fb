#pragma once

#include <optional>

#include "harness/candidate/adapter.h"
#include "harness/runner/judge.h"
#include "harness/runner/vector_judge.h"

namespace wireproof {

// Judges through an adapter, and starts it again whenever it has died or hung.
class AdapterJudge final : public Judge {
 public:
  // Throws Error if the command is not an adapter.
  explicit AdapterJudge(AdapterOptions options);

  std::string candidate_name() const override { return profile_.name; }
  void judge(std::span<const Case* const> cases, const Sink& sink) override;

  const Profile& profile() const { return profile_; }
  // The adapter, running.
  Adapter& adapter();
  // For everything from now on but `hello`, which keeps the time that the options give it.
  void set_timeout(Clock::duration timeout) { timeout_ = timeout; }
  // Why the candidate cannot take the case, if it cannot.
  std::optional<std::string> obstacle(const Vector& vector) const;
  std::optional<std::string> obstacle(const Script& script) const;

  // Sends all the vectors before it awaits any, and still pins a crash or a hang on the right one.
  std::vector<std::optional<Defect>> judge_vectors(std::span<const std::vector<Trial>> vectors);
  std::optional<Defect> judge_script(const Script& script);

 private:
  std::optional<std::string> first_missing(const std::vector<std::string>& capabilities) const;
  // Judges the first vectors, up to one that ends the adapter.
  std::vector<std::optional<Defect>> judge_while_running(
      std::span<const std::vector<Trial>> vectors);
  std::optional<Defect> judge_alone(const std::vector<Trial>& trials);
  CaseResult judge_measured(const Case& judged, const std::vector<Trial>& trials);
  Adapter::RequestId send(const Trial& trial);
  std::optional<Defect> await(const Trial& trial, Adapter::RequestId id);

  EventLoop loop_;
  AdapterOptions options_;
  Clock::duration timeout_ = options_.timeout;
  std::optional<Adapter> adapter_;
  Profile profile_;
};

}  // namespace wireproof

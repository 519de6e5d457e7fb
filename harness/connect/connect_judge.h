#pragma once

#include <expected>

#include "harness/connect/running_server.h"
#include "harness/runner/judge.h"

namespace wireproof {

// Judges a running server by the stock scripts, and by the vectors whose verdict its answer shows.
class ConnectJudge final : public Judge {
 public:
  explicit ConnectJudge(std::shared_ptr<RunningServer> server) : server_(std::move(server)) {}

  std::string candidate_name() const override;
  void judge(std::span<const Case* const> cases, const Sink& sink) override;

  // Whether the case is about the server's protocol at all.
  static bool concerns(const RunningServer& server, const Case& each);
  // Adds what an adapter would unlock, and that the server went away if it did.
  static void conclude(const RunningServer& server, Report& report);

 private:
  struct Attempt {
    const Script* script = nullptr;
    Value variables{};
  };
  // Or why the case is skipped.
  using Plan = std::expected<Attempt, std::string>;

  CaseResult judge_case(const Case& each);
  Plan plan_script(const Script& script) const;
  Plan plan_vector(const Case& each) const;
  bool can_be_sent(const Vector& vector) const;
  std::optional<Bytes> wire_for(const Vector& vector) const;
  void explain(const Case& each, const Value& variables, Defect& defect) const;

  std::shared_ptr<RunningServer> server_;
  EventLoop loop_;
  std::string previous_case_;
};

}  // namespace wireproof

#pragma once

#include "harness/candidate/adapter.h"
#include "harness/script/player.h"
#include "harness/script/socket_stage.h"

namespace wireproof {

// One endpoint of a candidate, started through its adapter.
class AdapterStage final : public SocketStage {
 public:
  // Throws CandidateFailure if the endpoint does not start.
  AdapterStage(Adapter& adapter, const Role& role, const Limits& limits);
  ~AdapterStage() override { adapter_.on_report({}); }
  AdapterStage(const AdapterStage&) = delete;
  AdapterStage& operator=(const AdapterStage&) = delete;

  // Drops the connections and stops the endpoint.
  void stop();

 private:
  void send_command(const Value& command) override;
  void check_candidate() const override { adapter_.check(); }

  Adapter& adapter_;
  std::string prefix_;
};

// Starts an endpoint, plays the script on it and stops it. A crash or a hang at any point is in the
// defect, and leaves the adapter not running.
Playback play_on_adapter(Adapter& adapter, const Script& script, const Limits& limits,
                         const PlayOptions& options);

}  // namespace wireproof

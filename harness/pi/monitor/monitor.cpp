#include "harness/pi/monitor/monitor.h"

#include <map>

#include "harness/pi/limits.h"
#include "harness/pi/monitor/connection_watch.h"

namespace wireproof::pi {
namespace {

class WireMonitor final : public Monitor {
 public:
  explicit WireMonitor(const MonitorConfig& config)
      : context_{.server_id = config.start["serverId"].text(),
                 .max_frame_length = kMaxFrameLength.in(config.start["limits"]),
                 .has_small_buffer = config.start["limits"].has(kMaxPendingBytes.name),
                 .has_short_timer = config.start["limits"].has("handshakeTimeoutMs"),
                 .fixture = config.fixture,
                 .note_feature = config.note_feature},
        judges_server_(config.candidate == Side::server) {}

  void observe(const Observation& observation, std::vector<Violation>& found) override {
    ++context_.now;
    if (observation.kind == EventKind::command) return on_command(observation.value);
    if (observation.kind == EventKind::report) return;
    const ConnectionId id = observation.connection;
    if (id >= unseen_ || observation.kind == EventKind::open) {
      connections_.try_emplace(id, context_);
      unseen_ = std::max(unseen_, id + 1);
    }
    // Once either side has closed, what the other still sends may be lost or cut anywhere.
    const auto connection = connections_.find(id);
    if (connection == connections_.end()) return;
    if (watch::Verdict verdict = connection->second.observe(observation)) {
      found.push_back(
          {std::string(verdict->rule), observation.from, id, std::move(verdict->message)});
    }
    if (observation.kind == EventKind::close || observation.kind == EventKind::refuse) {
      connection->second.calls().on_closed();
      connections_.erase(connection);
    }
  }

  std::optional<Violation> owed(Side side) const override {
    if (side == Side::client) return std::nullopt;
    watch::CallWatch::GateSet starting;
    for (const auto& [id, connection] : connections_) {
      connection.calls().add_gates_to_start(starting);
    }
    for (const auto& [id, connection] : connections_) {
      if (watch::Verdict debt = connection.owed(starting)) {
        return Violation{std::string(debt->rule), side, id, std::move(debt->message)};
      }
    }
    return std::nullopt;
  }

 private:
  // A shutdown lets the waiting calls go on, whatever their gates.
  void on_command(const Value& command) {
    if (!judges_server_ || command["op"].text() != "stop") return;
    context_.stopping = true;
    context_.fixture = false;
  }

  watch::Context context_;
  bool judges_server_;
  std::map<ConnectionId, watch::ConnectionWatch> connections_;
  ConnectionId unseen_ = 0;
};

}  // namespace

std::unique_ptr<Monitor> make_wire_monitor(const MonitorConfig& config) {
  return std::make_unique<WireMonitor>(config);
}

}  // namespace wireproof::pi

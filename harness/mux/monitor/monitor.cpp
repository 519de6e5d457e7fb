#include "harness/mux/monitor/monitor.h"

#include <fmt/core.h>

#include <map>

#include "harness/mux/monitor/caller_judge.h"
#include "harness/mux/monitor/client_judge.h"
#include "harness/mux/monitor/host_judge.h"

namespace wireproof::mux {
namespace {

// Checks what is the same for both sides, and leaves the rest to a judge for each.
class MuxMonitor final : public Monitor {
 public:
  explicit MuxMonitor(const MonitorConfig& config)
      : host_(config), note_feature_(config.note_feature) {
    if (config.candidate == Side::client) caller_.emplace();
  }

  void observe(const Observation& seen, std::vector<Violation>& found) override {
    const auto add = [&](Side side, Ruling ruling) {
      if (ruling)
        found.push_back(
            {std::string(ruling->rule), side, seen.connection, std::move(ruling->message)});
    };
    is_stopped_ |= seen.kind == EventKind::command && seen.value["op"].text() == "stop";
    if (is_stopped_) return;
    if (note_feature_) note_feature(seen);
    add(seen.from, check_message(seen));
    if (seen.kind == EventKind::command) host_.observe_command(seen.value);
    if (is_on_open_socket(seen)) {
      track_socket(seen);
      add(Side::server, host_.observe(seen));
      add(Side::client, client_.observe(seen));
    }
    if (caller_) add(Side::client, caller_->observe(seen));
  }

  std::optional<Violation> owed(Side side) const override {
    if (is_stopped_) return std::nullopt;
    Ruling debt = side == Side::server ? host_.owed() : client_.owed();
    if (!debt && side == Side::client && caller_) debt = caller_->owed();
    if (!debt) debt = owed_pong(side);
    if (!debt) return std::nullopt;
    return Violation{std::string(debt->rule), side, debt->connection, std::move(debt->message)};
  }

 private:
  static Ruling check_message(const Observation& seen) {
    if (!is_fatal(seen)) return std::nullopt;
    if (seen.kind == EventKind::binary)
      return Breach{"mux.frame.json", "a message is binary, not text"};
    return Breach{seen.fault.rule, fmt::format("an invalid frame: {}", seen.fault.message)};
  }

  // Frames may cross a close, and nothing can be said of their order.
  bool is_on_open_socket(const Observation& seen) const {
    return seen.kind != EventKind::command && seen.kind != EventKind::report &&
           (seen.connection >= closed_.size() || !closed_[seen.connection]);
  }

  void track_socket(const Observation& seen) {
    const std::pair answering{seen.connection, opposite(seen.from)};
    // A peer may answer only the latest of several pings.
    if (seen.kind == EventKind::ping) unanswered_[answering] = seen.bytes;
    const auto ping = unanswered_.find({seen.connection, seen.from});
    if (seen.kind == EventKind::pong && ping != unanswered_.end() && ping->second == seen.bytes) {
      unanswered_.erase(ping);
    }
    if (seen.kind == EventKind::mute) unanswered_.erase(answering);
    if (!ends_socket(seen)) return;
    for (const Side side : {Side::client, Side::server}) unanswered_.erase({seen.connection, side});
    if (seen.connection >= closed_.size()) closed_.resize(seen.connection + 1);
    closed_[seen.connection] = true;
  }

  Ruling owed_pong(Side side) const {
    for (const auto& [debtor, payload] : unanswered_) {
      if (debtor.second != side) continue;
      return Breach{side == Side::server ? "mux.host.websocket" : "mux.client.pong",
                    "a ping got no pong with its bytes", debtor.first};
    }
    return std::nullopt;
  }

  // The event, in the state in which it finds its stream.
  void note_feature(const Observation& seen) {
    const std::string& name =
        seen.value["op"].text() + seen.value["event"].text() + seen.value["error"]["code"].text();
    std::uint32_t feature = caller_ ? caller_->feature(seen) : host_.feature(seen);
    const auto mix = [&](auto part) {
      feature = feature * 16'777'619 + static_cast<std::uint32_t>(part);
    };
    mix(seen.kind);
    mix(seen.from);
    mix(type_of(seen.value));
    mix(seen.code);
    for (const char letter : name + std::string(seen.fault.rule)) mix(letter);
    note_feature_(feature);
  }

  HostJudge host_;
  ClientJudge client_;
  std::optional<CallerJudge> caller_;
  std::function<void(std::uint32_t)> note_feature_;
  std::map<std::pair<ConnectionId, Side>, Bytes> unanswered_;
  std::vector<bool> closed_;
  bool is_stopped_ = false;
};

}  // namespace

std::unique_ptr<Monitor> make_monitor(const MonitorConfig& config) {
  return std::make_unique<MuxMonitor>(config);
}

}  // namespace wireproof::mux

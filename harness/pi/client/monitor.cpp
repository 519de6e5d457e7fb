#include "harness/pi/client/monitor.h"

#include "harness/pi/client/caller_watch.h"
#include "harness/pi/monitor/monitor.h"

namespace wireproof::pi {
namespace {

class ClientMonitor final : public Monitor {
 public:
  explicit ClientMonitor(const MonitorConfig& config)
      : wire_(make_wire_monitor({.start = config.start, .candidate = Side::client})),
        caller_(config.start),
        note_feature_(config.note_feature) {}

  void observe(const Observation& observation, std::vector<Violation>& found) override {
    if (note_feature_) note_feature(observation);
    if (watch::Verdict verdict = caller_.observe(observation)) {
      found.push_back({std::string(verdict->rule), Side::client, observation.connection,
                       std::move(verdict->message)});
    }
    wire_->observe(observation, found);
  }

  std::optional<Violation> owed(Side side) const override {
    watch::Verdict debt = side == Side::client ? caller_.owed() : std::nullopt;
    if (!debt) return wire_->owed(side);
    return Violation{std::string(debt->rule), side, 0, std::move(debt->message)};
  }

 private:
  // The order of the client's own events is a matter of timing, so they give no features.
  void note_feature(const Observation& observation) const {
    if (observation.from == Side::client) return;
    const Value& value = observation.value;
    std::size_t feature = std::hash<std::string>{}(value["op"].text() + value["type"].text() +
                                                   std::string(observation.fault.rule));
    std::vector<std::size_t> facts = caller_.state(observation);
    facts.insert(facts.end(), {static_cast<std::size_t>(observation.kind), value.entries().size(),
                               value["ok"].is_true()});
    for (const std::size_t fact : facts) feature = (feature * 16'777'619) + fact;
    note_feature_(static_cast<std::uint32_t>(feature));
  }

  std::unique_ptr<Monitor> wire_;
  caller::CallerWatch caller_;
  std::function<void(std::uint32_t)> note_feature_;
};

}  // namespace

std::unique_ptr<Monitor> make_monitor(const MonitorConfig& config) {
  if (config.candidate != Side::client) return make_wire_monitor(config);
  return std::make_unique<ClientMonitor>(config);
}

}  // namespace wireproof::pi

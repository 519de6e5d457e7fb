#include <fmt/core.h>

#include "fuzzers/campaign/adapter_subject.h"
#include "harness/candidate/adapter_stage.h"

namespace wireproof::fuzz {
namespace {

// Stateful testing over real sockets, with the monitor as the oracle.
class RoleSubject final : public AdapterSubject {
 public:
  RoleSubject(const scenarios::Scenario& scenario, const AdapterOptions& options)
      : AdapterSubject(options), scenario_(scenario) {}

  bool has_work() const override {
    return judge_.profile().offers(fmt::format("{}.start", scenario_.role->name));
  }
  std::string_view extension() const override { return ".script"; }

  std::vector<Execution> execute(std::span<const Bytes> inputs) override {
    std::vector<Execution> executions;
    for (const Bytes& input : inputs) {
      const std::string text = case_text(input, "fuzz");
      executions.push_back(play_once(parse_scripts(text, "fuzz.script").at(0)));
    }
    return executions;
  }

  std::string case_text(const Bytes& input, const std::string& id) const override {
    return scenario_.script(
        input, [&](std::string_view name) { return judge_.profile().offers(name); }, id);
  }

  std::optional<Failure> failure_of(const Case& entry) override {
    if (!entry.script || entry.script->role != scenario_.role ||
        !entry.script->timers.entries().empty())
      return std::nullopt;
    return play_once(*entry.script).failure;
  }

 private:
  Execution play_once(const Script& script) {
    if (judge_.obstacle(script)) return {.is_judged = false};
    Execution execution;
    const PlayOptions options{
        .delivery = script.deliveries.at(0),
        .note_feature = [&](std::uint32_t feature) { execution.features.push_back(feature); }};
    std::optional<Defect> defect =
        play_on_adapter(judge_.adapter(), script, script.limits, options).defect;
    if (!defect) return execution;
    const std::string cause = defect->outcome == Outcome::crash
                                  ? "crash/" + crash_slug(*defect)
                                  : defect->rule + "/" + slug_of(defect->message);
    execution.failure = {std::move(*defect), cause, cause};
    return execution;
  }

  const scenarios::Scenario& scenario_;
};

}  // namespace

std::unique_ptr<AdapterSubject> role_subject(const scenarios::Scenario& scenario,
                                             const AdapterOptions& options) {
  return std::make_unique<RoleSubject>(scenario, options);
}

}  // namespace wireproof::fuzz

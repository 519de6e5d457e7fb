// A correct peer may be slow in any way, so neither the scripts nor the monitor may blame one.
#include <gtest/gtest.h>

#include <deque>

#include "fuzzers/scenarios/scenario.h"
#include "harness/runner/suite.h"
#include "harness/script/player.h"
#include "reports/details.h"

namespace wireproof::mux {
namespace {

// The reference behind queues that drain in random order. Only each queue keeps its own order: one
// for each direction of each socket, and one for reports.
class Lagging final : public Endpoint, Outbox {
 public:
  Lagging(const Role& role, const Value& start, Outbox& outbox, std::uint64_t seed)
      : outbox_(outbox),
        choices_(generators::Choices::from_seed(seed)),
        inner_(role.make_reference(start, *this)) {}

  void on_event(ConnectionId connection, const Event& event) override {
    delay(2 * connection + 1, [=, this] { inner_->on_event(connection, event); });
    while (!queues_.empty() && !choices_.one_in(3)) drain_one();
  }

  void on_timer(TimerId timer) override {
    if (timer != kDrainTimer) return inner_->on_timer(timer);
    for (std::uint64_t turns = 1 + choices_.below(6); turns > 0 && !queues_.empty(); --turns)
      drain_one();
    is_draining_ = !queues_.empty();
    if (is_draining_) outbox_.set_timer(kDrainTimer, std::chrono::milliseconds(1));
  }

  void on_command(const Value& command) override { inner_->on_command(command); }

 private:
  static constexpr TimerId kDrainTimer = ~TimerId{0};

  void send(ConnectionId connection, Event event) override {
    delay(2 * connection + 2, [=, this] { outbox_.send(connection, event); });
  }
  void report(Value event) override {
    delay(0, [=, this] { outbox_.report(event); });
  }
  ConnectionId connect() override { return outbox_.connect(); }
  void set_timer(TimerId timer, std::chrono::milliseconds after) override {
    outbox_.set_timer(timer, after);
  }

  void delay(std::uint64_t queue, std::function<void()> action) {
    queues_[queue].push_back(std::move(action));
    if (!std::exchange(is_draining_, true))
      outbox_.set_timer(kDrainTimer, std::chrono::milliseconds(1));
  }

  void drain_one() {
    const auto queue =
        std::next(queues_.begin(), static_cast<long>(choices_.below(queues_.size())));
    const std::function<void()> action = std::move(queue->second.front());
    queue->second.pop_front();
    if (queue->second.empty()) queues_.erase(queue);
    action();
  }

  Outbox& outbox_;
  generators::Choices choices_;
  std::map<std::uint64_t, std::deque<std::function<void()>>> queues_;
  bool is_draining_ = false;
  std::unique_ptr<Endpoint> inner_;
};

std::string complaint_about_lag(const Script& script, std::uint64_t seed) {
  const auto defect = judge_script_in_memory(script, [&](const Value& start, Outbox& outbox) {
    return std::make_unique<Lagging>(*script.role, start, outbox, ++seed);
  });
  return defect ? format_details(details_of(*defect, defect->message, "")) : "";
}

TEST(MuxLag, NoScriptBlamesIt) {
  const Suite suite = Suite::built_in();
  for (const Case* entry : suite.select(std::vector<std::string>{"mux/host", "mux/client"})) {
    EXPECT_EQ(complaint_about_lag(*entry->script, 1), "") << entry->id;
  }
}

TEST(MuxLag, NoScenarioBlamesIt) {
  for (const scenarios::Scenario& scenario : scenarios::all_scenarios()) {
    if (scenario.role->protocol->name != "mux") continue;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      auto choices = generators::Choices::from_seed(seed);
      Bytes input((seed % 100) * scenarios::kRecordBytes, '\0');
      for (char& byte : input) byte = static_cast<char>(choices.bits(8));
      const std::string text = scenario.script(input, [](std::string_view) { return true; }, "lag");
      ASSERT_EQ(complaint_about_lag(parse_scripts(text, "lag.script").at(0), seed), "") << seed;
    }
  }
}

}  // namespace
}  // namespace wireproof::mux

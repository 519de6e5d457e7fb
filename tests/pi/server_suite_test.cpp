// The pi server scripts and scenarios pass on correct servers, however they schedule their work.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "fuzzers/scenarios/scenario.h"
#include "harness/core/embedded.h"
#include "harness/pi/envelope.h"
#include "harness/pi/frame.h"
#include "harness/pi/server/fixture.h"
#include "harness/script/player.h"
#include "reports/details.h"

namespace wireproof::pi {
namespace {

// The reference as it would look with a thread for each call on a busy machine: calls start and
// answer late and in any order. It also has other attachment ids and key orders.
class ThreadedServer final : public Endpoint, private Outbox {
 public:
  ThreadedServer(const Value& start, Outbox& outbox, std::uint64_t seed)
      : outbox_(outbox),
        limit_(kMaxFrameLength.in(start["limits"])),
        choices_(generators::Choices::from_seed(seed)),
        inner_(make_reference_server(start, *this)) {}

  void on_event(ConnectionId id, const Event& event) override {
    if (event.kind != EventKind::data) return inner_->on_event(id, event);
    FrameDecoder& frames = frames_.try_emplace(id, limit_).first->second;
    const auto fault = frames.push(event.bytes, [&](std::string_view payload) {
      Result<Value> message = decode_message(Side::client, payload);
      if (message) read(id, std::move(*message));
      return message ? std::nullopt : std::optional(message.error());
    });
    if (fault) inner_->on_event(id, Event::data(frame_header(0)));
  }

  void on_timer(TimerId timer) override {
    if (timer < kFirstOwnTimer) return inner_->on_timer(timer);
    if (const auto job = jobs_.extract(timer)) job.mapped()();
  }

  void on_command(const Value& command) override { inner_->on_command(command); }

 private:
  using Key = std::pair<ConnectionId, std::string>;
  static constexpr TimerId kFirstOwnTimer = 1U << 20U;

  // Its own inverse, so it serves both directions.
  static void rename_route(Value& message, std::string_view key) {
    Value route = message[key];
    if (!route.has("attachmentId")) return;
    std::string id = route["attachmentId"].text();
    std::ranges::reverse(id);
    if (std::ranges::any_of(id, [](char byte) { return (byte & 0x80) != 0; })) return;
    route.set("attachmentId", id);
    message.set(key, route);
  }

  TimerId later(std::function<void()> job) {
    jobs_.emplace(++last_timer_, std::move(job));
    outbox_.set_timer(last_timer_, std::chrono::milliseconds(choices_.below(4)));
    return last_timer_;
  }

  // The reader itself deals with ids, so a message waits only if its id is not in use.
  void read(ConnectionId id, Value message) {
    rename_route(message, "target");
    const Key key{id, message["id"].text()};
    const auto deliver = [this, id, frame = encode_message_unchecked(message)] {
      inner_->on_event(id, Event::data(frame));
    };
    const bool is_request = message["type"].text() == "request";
    if (const auto found = starts_.find(key); found != starts_.end()) {
      on_timer(found->second);
    } else if (is_request && greeted_.contains(id)) {
      starts_[key] = later(deliver);
      return;
    }
    greeted_.insert(id);
    deliver();
  }

  void send(ConnectionId id, Event event) override {
    if (event.kind != EventKind::data) return outbox_.send(id, std::move(event));
    Value message = *decode_message(Side::server, event.bytes.substr(kFrameHeaderSize));
    rename_route(message, "attachment");
    std::ranges::reverse(message.edit_entries());
    const auto write = [this, id, frame = encode_message_unchecked(message)] {
      outbox_.send(id, Event::data(frame));
    };
    const bool is_response = message["type"].text() == "response";
    const std::string& code = message["error"]["code"].text();
    if (is_response && code != "invalid_request") starts_.erase({id, message["id"].text()});
    // A snapshot must stay ahead of its updates.
    if (!is_response || message["result"].has("instances")) return write();
    later(write);
  }

  ConnectionId connect() override { return outbox_.connect(); }
  void set_timer(TimerId timer, std::chrono::milliseconds delay) override {
    outbox_.set_timer(timer, delay);
  }
  void report(Value event) override { outbox_.report(std::move(event)); }

  Outbox& outbox_;
  std::size_t limit_;
  generators::Choices choices_;
  std::map<ConnectionId, FrameDecoder> frames_;
  std::set<ConnectionId> greeted_;
  std::map<Key, TimerId> starts_;
  std::map<TimerId, std::function<void()>> jobs_;
  TimerId last_timer_ = kFirstOwnTimer;
  std::unique_ptr<Endpoint> inner_;
};

EndpointFactory threaded_server(std::uint64_t seed) {
  return [seed](const Value& start, Outbox& outbox) {
    return std::make_unique<ThreadedServer>(start, outbox, seed);
  };
}

void expect_pass(std::string_view text, const EndpointFactory& make) {
  for (const Script& script : parse_scripts(text, "test.script")) {
    if (const auto defect = judge_script_in_memory(script, make)) {
      ADD_FAILURE() << script.id << '\n'
                    << format_details(details_of(*defect, defect->message, ""));
    }
  }
}

void expect_suite_passes(const EndpointFactory& make) {
  std::size_t files = 0;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with("vectors/pi/server/")) continue;
    expect_pass(file.text, make);
    ++files;
  }
  EXPECT_GT(files, 0U);
}

TEST(PiServerSuite, TheReferencePasses) { expect_suite_passes(make_reference_server); }

TEST(PiServerSuite, AThreadedServerPasses) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) expect_suite_passes(threaded_server(seed));
}

TEST(PiServerSuite, AThreadedServerPassesRandomScenarios) {
  const auto all = scenarios::all_scenarios();
  const auto scenario = std::ranges::find(all, &find_role("pi-server"), &scenarios::Scenario::role);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    auto choices = generators::Choices::from_seed(seed);
    Bytes input((2 + seed % 60) * scenarios::kRecordBytes, '\0');
    for (char& byte : input) byte = static_cast<char>(choices.bits(8));
    expect_pass(scenario->script(
                    input, [](std::string_view) { return true; }, std::to_string(seed)),
                threaded_server(seed));
  }
}

}  // namespace
}  // namespace wireproof::pi

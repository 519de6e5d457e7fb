#include <gtest/gtest.h>

#include "harness/core/text.h"
#include "harness/core/wire_reader.h"
#include "harness/mux/frame.h"

namespace wireproof::mux {
namespace {

// Shows frames to a monitor, as a trace would unless the fixture is on.
class Bystander {
 public:
  explicit Bystander(bool fixture = false)
      : monitor_(find_protocol("mux").make_monitor(
            {.start = Value::map({{"limits", Value::map({{"streamInboxBytes", 100}})}}),
             .fixture = fixture})),
        reader_(find_protocol("mux"), {},
                [this](Observation&& seen) { monitor_->observe(seen, found_); }) {}

  // Each gives the rule that the event breaks, if any.
  std::string see(Side from, const Event& event, ConnectionId connection = 0) {
    found_.clear();
    reader_.read(connection, from, event);
    return found_.empty() ? "" : found_[0].rule;
  }
  std::string client(std::string_view type, std::string_view id) {
    return see(Side::client, text_message(make_frame(type, id)));
  }
  std::string host(std::string_view type, std::string_view id) {
    return see(Side::server, text_message(make_frame(type, id)));
  }
  std::string fail(std::string_view code) {
    return see(Side::server, Event::data(R"({"type":"error","streamId":"a","error":{"code":")" +
                                         std::string(code) + R"(","message":"","details":{}}})"));
  }
  std::string open(const std::string& id, const std::string& steps = "[]", ConnectionId on = 0) {
    return see(Side::client,
               Event::data(R"({"type":"open","endpoint":"fixture/run","streamId":")" + id +
                           R"(","payload":{"args":{"steps":)" + steps + "}}}"),
               on);
  }
  std::string owed() const { return monitor_->owed(Side::server).value_or(Violation()).rule; }

  // Each costs 30 bytes of the inbox.
  void send_items(int count) {
    for (int i = 0; i < count; ++i) client("item", "a");
  }

 private:
  std::unique_ptr<Monitor> monitor_;
  std::vector<Violation> found_;
  WireReader reader_;
};

TEST(MuxMonitor, LetsFramesCrossInATrace) {
  Bystander trace;
  trace.open("a");
  trace.open("b");
  EXPECT_EQ(trace.host("end", "a"), "");
  EXPECT_EQ(trace.client("item", "a"), "");
  EXPECT_EQ(trace.client("cancel", "b"), "");
  EXPECT_EQ(trace.host("item", "b"), "");
  EXPECT_EQ(trace.host("end", "b"), "");
  EXPECT_EQ(trace.see(Side::server, Event::close(kGoingAway)), "");
  EXPECT_EQ(trace.client("cancel", "a"), "");
}

TEST(MuxMonitor, BlamesEachSideInATrace) {
  Bystander trace;
  trace.open("a");
  trace.host("end", "a");
  EXPECT_EQ(trace.host("item", "a"), "mux.host.sequence");
  EXPECT_EQ(trace.client("end", "b"), "mux.client.open");
  trace.client("end", "a");
  EXPECT_EQ(trace.client("end", "a"), "mux.client.end");
  EXPECT_EQ(trace.client("item", "a"), "mux.client.send");
  EXPECT_EQ(trace.open("a"), "mux.client.open");
  EXPECT_EQ(trace.see(Side::server, Event::close(kPolicyViolation)), "mux.host.duplicate-open");
}

TEST(MuxMonitor, BlamesNobodyForACorner) {
  Bystander trace;
  EXPECT_EQ(trace.open("\\ud800"), "");
  EXPECT_EQ(trace.owed(), "");
  EXPECT_EQ(trace.host("end", "\uFFFD"), "");
  EXPECT_EQ(trace.see(Side::server, Event::close(kPolicyViolation)), "");
}

TEST(MuxMonitor, ExcusesTheStreamsThatItForgetsAndJudgesNewOnes) {
  Bystander trace;
  const std::string long_prefix(10'000, 'x');
  for (int i = 0; i < 2000; ++i) trace.open(long_prefix + std::to_string(i));
  EXPECT_EQ(trace.host("item", long_prefix + "0"), "");
  EXPECT_EQ(trace.client("cancel", long_prefix + "0"), "");
  EXPECT_EQ(trace.host("item", "never opened"), "mux.host.sequence");
}

TEST(MuxMonitor, AllowsAnOverflowOnlyWhileThePaceCanExplainIt) {
  for (const int echoed : {0, 3, 4}) {
    Bystander play(true);
    play.open("a", R"([["echo"]])");
    play.send_items(4);
    for (int i = 0; i < echoed; ++i) EXPECT_EQ(play.host("item", "a"), "");
    EXPECT_EQ(play.fail("gateway/uplink-overflow"), echoed < 4 ? "" : "mux.host.accounting");
  }
}

TEST(MuxMonitor, DemandsAnOverflowOnlyIfTheMethodCannotHaveRead) {
  Bystander play(true);
  play.open("a", R"([["wait","go"],["read"],["wait","never"]])");
  play.send_items(3);
  EXPECT_EQ(play.owed(), "");
  play.send_items(1);
  EXPECT_EQ(play.owed(), "mux.host.overflow");
  play.open("b", R"([["wait","never"],["open","go"]])", 1);
  EXPECT_EQ(play.owed(), "");
  play.send_items(1);
  EXPECT_EQ(play.owed(), "mux.host.overflow");
}

TEST(MuxMonitor, DemandsACloseOnlyForADuplicateThatCannotHaveFinished) {
  Bystander play(true);
  play.open("a");
  play.open("a");
  EXPECT_EQ(play.owed(), "");
  play.open("b", R"([["wait","go"]])");
  play.open("b");
  EXPECT_EQ(play.owed(), "mux.host.duplicate-open");
  play.open("c", R"([["open","go"],["wait","never"]])", 1);
  EXPECT_EQ(play.owed(), "");
}

}  // namespace
}  // namespace wireproof::mux

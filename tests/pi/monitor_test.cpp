#include "harness/pi/monitor/monitor.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "harness/core/json.h"

namespace wireproof::pi {
namespace {

// Feeds a monitor directly, so that it can be shown orders that no server here produces.
class PiMonitor : public testing::Test {
 protected:
  static constexpr const char* kServerId = "00000000-0000-4000-8000-000000000001";

  void start(bool fixture) {
    monitor_ = make_wire_monitor({.start = Value::map(), .fixture = fixture});
    greet();
  }
  void greet() {
    see(Side::client, Value::map({{"type", "hello"}, {"version", 8}}));
    see(Side::server, Value::map({{"type", "hello"}, {"version", 8}, {"serverId", kServerId}}));
  }

  // A target is written "" or "SESSION/ATTACHMENT".
  static Value target(std::string_view route) {
    Value result = Value::map({{"serverId", kServerId}});
    if (route.empty()) return result;
    result.set("sessionId", route.substr(0, route.find('/')));
    result.set("attachmentId", route.substr(route.find('/') + 1));
    return result;
  }

  void request(std::string_view id, std::string_view member, std::string_view args = "",
               std::string_view route = "") {
    const char* service = member.ends_with("tach")        ? "pi.session-management"
                          : member.ends_with("subscribe") ? "$chord.service"
                                                          : "fixture";
    const Value call = Value::map({{"serviceId", service},
                                   {"member", member},
                                   {"args", parse_json(fmt::format("[{}]", args))}});
    see(Side::client,
        Value::map({{"type", "request"}, {"id", id}, {"target", target(route)}, {"call", call}}));
  }
  void cancel(std::string_view id, std::string_view route = "") {
    see(Side::client, Value::map({{"type", "cancel"}, {"id", id}, {"target", target(route)}}));
  }
  void answer(std::string_view id, std::string_view result = "") {
    Value message = Value::map({{"type", "response"}, {"id", id}, {"ok", true}});
    if (!result.empty()) message.set("result", parse_json(result));
    see(Side::server, message);
  }
  void refuse(std::string_view id, std::string_view code) {
    const Value error = Value::map({{"code", code}, {"message", ""}});
    see(Side::server,
        Value::map({{"type", "response"}, {"id", id}, {"ok", false}, {"error", error}}));
  }
  void announce(std::string_view route) {
    see(Side::server, Value::map({{"type", "attachment"},
                                  {"attachment", route.empty() ? Value() : target(route)}}));
  }
  void update(std::string_view id) {
    see(Side::server,
        Value::map({{"type", "service_update"}, {"subscriptionId", id}, {"update", 1}}));
  }
  void attach_s1() {
    request("attach", "attach", R"("s1")");
    announce("s1/a");
    answer("attach");
  }
  void leave_waiting(std::string_view id, std::string_view route = "") {
    request(id, "wait", R"("g")", route);
    request("sync", "wait", R"("started:g")");
    answer("sync", R"("started:g")");
  }

  void see(Side from, Value message, EventKind kind = EventKind::message) {
    monitor_->observe({connection_, from, kind, std::move(message)}, found_);
  }
  // The violations since the last call, as "SIDE RULE;" each.
  std::string blamed() {
    std::string text;
    for (const Violation& violation : std::exchange(found_, {})) {
      text += fmt::format("{} {};", name_of(violation.side), violation.rule);
    }
    return text;
  }
  std::string owed() const { return monitor_->owed(Side::server).value_or(Violation{}).rule; }

  ConnectionId connection_ = 0;

 private:
  std::unique_ptr<Monitor> monitor_;
  std::vector<Violation> found_;
};

TEST_F(PiMonitor, NamesTheClientsFaults) {
  start(false);
  request("1", "echo");
  cancel("1", "s/a");
  EXPECT_EQ(blamed(), "client pi.client.cancel;");
  cancel("1");
  EXPECT_EQ(blamed(), "");
  cancel("1");
  cancel("unsent");
  EXPECT_EQ(blamed(), "client pi.client.cancel;client pi.client.cancel;");
  request("1", "echo");
  EXPECT_EQ(blamed(), "client pi.client.request-id;");
  see(Side::client, Value::map({{"type", "hello"}, {"version", 8}}));
  EXPECT_EQ(blamed(), "client pi.client.hello;");
  EXPECT_EQ(owed(), "pi.server.hello-first");
}

TEST_F(PiMonitor, ACancelMayCrossItsResponseHoweverLongAgoThatWas) {
  start(false);
  for (int id = 0; id < 10'000; ++id) {
    request(std::to_string(id), "echo");
    answer(std::to_string(id));
  }
  cancel("0");
  cancel("9999");
  EXPECT_EQ(blamed(), "");
}

TEST_F(PiMonitor, AnyServerMayAttachUnaskedAndTakeItsTime) {
  start(false);
  announce("s1/a");
  request("1", "echo", "1", "s1/a");
  EXPECT_EQ(owed(), "");
  refuse("1", "session_not_attached");
  announce("");
  see(Side::server, {}, EventKind::close);
  EXPECT_EQ(blamed(), "");
}

TEST_F(PiMonitor, NoServerMayServeAStaleRouteOrUpdateBeforeTheSnapshot) {
  start(false);
  announce("s1/a");
  announce("s2/b");
  request("1", "echo", "", "s1/a");
  EXPECT_EQ(owed(), "pi.server.one-response");
  answer("1");
  EXPECT_EQ(blamed(), "server pi.server.stale-attachment;");
  request("2", "subscribe", R"("sub", "t", "keyed")");
  update("sub");
  EXPECT_EQ(blamed(), "server pi.server.snapshot-first;");
  answer("2", "{}");
  request("3", "unsubscribe", R"("sub")");
  update("sub");
  answer("3");
  EXPECT_EQ(blamed(), "");
  update("sub");
  EXPECT_EQ(blamed(), "server pi.server.subscription-id;");
}

TEST_F(PiMonitor, ACallIsOwedOnceItsGateIsSureToBeOpenOrItIsCancelled) {
  start(true);
  request("1", "wait", R"("g")");
  request("2", "wait", R"("h")");
  cancel("1", "s/a");
  EXPECT_EQ(owed(), "");
  cancel("1");
  EXPECT_EQ(owed(), "pi.server.cancel");
  refuse("1", "cancelled");
  request("3", "open", R"("h")");
  answer("3");
  EXPECT_EQ(owed(), "pi.server.one-response");
}

TEST_F(PiMonitor, ACallBehindADetachMayBeServedOrRefused) {
  start(true);
  attach_s1();
  request("1", "detach");
  request("2", "where", "", "s1/a");
  request("3", "where", "", "s1/a");
  refuse("3", "session_not_attached");
  announce("");
  answer("1");
  answer("2", R"("s1")");
  EXPECT_EQ(blamed(), "");
  EXPECT_EQ(owed(), "");
}

TEST_F(PiMonitor, ADetachIsNeitherOwedNorAllowedWhileACallRuns) {
  start(true);
  attach_s1();
  leave_waiting("1", "s1/a");
  request("2", "detach");
  request("3", "where", "", "s1/a");
  EXPECT_EQ(owed(), "");
  announce("");
  EXPECT_EQ(blamed(), "server pi.server.detach;");
}

TEST_F(PiMonitor, AReusedIdIsRefusedOnlyWhileTheFirstCallSurelyRuns) {
  start(true);
  request("1", "echo", "1");
  request("1", "echo", "2");
  answer("1", "2");
  answer("1", "1");
  EXPECT_EQ(blamed(), "client pi.client.request-id;");
  leave_waiting("2");
  request("2", "echo", "2");
  EXPECT_EQ(owed(), "pi.server.request-id");
  answer("2", "2");
  EXPECT_EQ(blamed(), "client pi.client.request-id;server pi.server.request-id;");
}

TEST_F(PiMonitor, AFailedSwitchMayAnnounceTheLossAfterItsResponse) {
  start(true);
  attach_s1();
  request("1", "attach", R"("s2")");
  request("2", "open", R"("end:s2")");
  refuse("1", "server_draining");
  announce("");
  EXPECT_EQ(blamed(), "");
}

TEST_F(PiMonitor, ALostConnectionOwesItsAbortsToTheOthers) {
  start(true);
  leave_waiting("1");
  connection_ = 1;
  greet();
  request("1", "wait", R"("aborted:g")");
  EXPECT_EQ(owed(), "");
  connection_ = 0;
  see(Side::client, {}, EventKind::close);
  EXPECT_EQ(owed(), "pi.server.disconnect");
}

TEST_F(PiMonitor, AFloodOfUnansweredCallsEndsInNoBlameAndSparesOtherConnections) {
  start(false);
  for (int turn = 0; turn < 100; ++turn) request("1", "echo");
  blamed();
  for (int turn = 0; turn < 100; ++turn) answer("1");
  EXPECT_EQ(blamed(), "");
  connection_ = 1;
  greet();
  answer("1");
  EXPECT_EQ(blamed(), "server pi.server.one-response;");
}

}  // namespace
}  // namespace wireproof::pi

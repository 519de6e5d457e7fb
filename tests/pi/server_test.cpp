// What the reference server does where the rules leave it free, and at sizes that no case has.
#include <gtest/gtest.h>

#include "harness/script/memory_stage.h"
#include "harness/script/player.h"

namespace wireproof::pi {
namespace {

std::string fault_of_reference(const std::string& lines) {
  const std::string text =
      "role pi-server\ncase test\nwhy A test.\nrules pi.server.one-response\ndeliver whole\n" +
      lines;
  const auto defect = judge_script_in_memory(parse_scripts(text, "test.script").at(0));
  return defect ? defect->message + ": " + defect->actual : "";
}

TEST(PiReferenceServer, AFailedSwitchKeepsTheOldRoute) {
  EXPECT_EQ(fault_of_reference(R"(
    use handshake
    use attaches("s1", ?old)
    > $request("1", $server, $attach("slow"))
    use opens("end:slow")
    use opens("ready:slow")
    < $error("1", "server_draining")
    use serves($old, "s1"))"),
            "");
}

TEST(PiReferenceServer, ARouteTakesItsSubscriptionIdsWithIt) {
  EXPECT_EQ(fault_of_reference(R"(
    use handshake
    use attaches("s1", ?old)
    use subscribes($old, "sub", "t")
    use attaches("s2", ?new)
    use subscribes($new, "sub", "t"))"),
            "");
}

TEST(PiReferenceServer, RefusesWorkPastTheFixturesLimits) {
  EXPECT_EQ(fault_of_reference(R"(
    use handshake
    > $request("1", $server, $fill(9007199254740991))
    > $request("2", $server, $publish("t", 9007199254740991))
    > $request("3", $server, $fill(-1))
    < $error("1", _)
    < $error("2", _)
    < $error("3", _))"),
            "");
}

TEST(PiReferenceServer, TellsAThousandConnectionsOfTheirSessionsEnd) {
  std::string attaching;
  std::string told;
  for (int index = 0; index < 1000; ++index) {
    const std::string name = "c" + std::to_string(index);
    attaching += name + " use handshake\n";
    attaching += name + " use attaches(\"s1\", _)\n";
    told += name + "< $attachment(null)\n";
  }
  EXPECT_EQ(fault_of_reference(attaching + "c0 use opens(\"end:s1\")\n" + told), "");
}

TEST(PiReferenceServer, RefusesABadServerIdAndUnknownCommands) {
  const Role& role = find_role("pi-server");
  const auto without_id = [&](const Value&, Outbox& outbox) {
    return role.make_reference(Value::map(), outbox);
  };
  EXPECT_THROW(MemoryStage(role, Value::map(), without_id), Error);
  EXPECT_THROW(fault_of_reference(R"(! {"op":"restart"})"), Error);
}

}  // namespace
}  // namespace wireproof::pi

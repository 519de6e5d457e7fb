#include <gtest/gtest.h>

#include "harness/core/json.h"
#include "harness/script/memory_stage.h"
#include "harness/script/player.h"
#include "harness/script/scope.h"

namespace wireproof {
namespace {

const std::string kHeader = "role pi-server\ncase t\nrules pi.server.errors\n";

// The cause of the script's error, or what the reference was blamed for, or "pass".
std::string outcome_of(const std::string& lines) {
  try {
    const std::string text = kHeader + lines;
    const std::optional<Defect> defect = judge_script_in_memory(parse_scripts(text, "f").at(0));
    return defect ? std::string(name_of(defect->outcome)) + " " + defect->rule : "pass";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string with_calls(const std::string& lines) {
  return outcome_of(
      "let ask(id, v) = $request($id, $server, $echo($v))\n"
      "let answer(id, v) = {\"type\":\"response\",\"id\":$id,\"ok\":true,\"result\":$v}\n"
      "use handshake\n" +
      lines);
}

bool pattern_matches(std::string_view pattern, std::string_view json) {
  const Script script{.role = &find_role("pi-server")};
  Value::Map captures;
  return matches(Scope(script, {}).resolve(parse_pattern(pattern), {}), parse_json(json), captures);
}

std::vector<Delivery> deliveries_played(const std::string& lines) {
  const std::string text = kHeader + lines;
  const Script script = parse_scripts(text, "f").at(0);
  std::vector<Delivery> played;
  EXPECT_FALSE(judge_script(script, {}, [&](const Limits& limits, Delivery delivery) {
    played.push_back(delivery);
    MemoryStage stage(*script.role, limits, {});
    return play(script, stage, {.delivery = delivery});
  }));
  return played;
}

TEST(Script, IsPlayedJoinedOnlyIfThatDiffers) {
  using enum Delivery;
  EXPECT_EQ(deliveries_played("use handshake\nuse roundtrip\n"), std::vector({whole, split}));
  EXPECT_EQ(deliveries_played("> $hello\nuse roundtrip\n"), std::vector({whole, split, joined}));
  EXPECT_EQ(deliveries_played("deliver joined\nuse handshake\n"), std::vector({joined}));
}

TEST(Pattern, MatchesExactlyUnlessOpen) {
  EXPECT_TRUE(pattern_matches(R"({"a":_,"b":[?x,1.5]})", R"({"b":[null,1.5],"a":{}})"));
  EXPECT_FALSE(pattern_matches(R"({"a":_})", R"({"a":1,"b":2})"));
  EXPECT_FALSE(pattern_matches(R"({"a":_})", "{}"));
  EXPECT_TRUE(pattern_matches(R"({"a":_,...})", R"({"a":1,"b":2})"));
  EXPECT_FALSE(pattern_matches("{...}", "[]"));
  EXPECT_TRUE(pattern_matches(R"({"a":$optional(1)})", "{}"));
  EXPECT_FALSE(pattern_matches(R"({"a":$optional(1)})", R"({"a":null})"));
  EXPECT_TRUE(pattern_matches("$both($either(1,2),$not(1))", "2"));
  EXPECT_FALSE(pattern_matches("$both($either(1,2),$not(1))", "1"));
  EXPECT_TRUE(
      pattern_matches(R"(["$x ?y _ ...)\"", $join("a",$add(1,2))])", R"(["$x ?y _ ...)\"","a3"])"));
}

TEST(Script, LanesAreIndependent) {
  EXPECT_EQ(
      with_calls("> $ask(\"1\", 1)\n> $ask(\"2\", 2)\n< $answer(\"2\", 2)\n< $answer(\"1\", ?v)\n"
                 "> $ask(\"1\", [$v])\n< $answer(\"1\", [1])"),
      "pass");
}

TEST(Script, BlamesTheLatestRulesLine) {
  EXPECT_EQ(with_calls("> $ask(\"1\", 1)\n< $answer(\"1\", 2)"), "fail pi.server.errors");
  EXPECT_EQ(with_calls("rules pi.server.cancel\n< $answer(\"1\", 2)"), "timeout pi.server.cancel");
  EXPECT_EQ(with_calls("rules pi.server.draining\n< close"), "warn pi.server.draining");
}

TEST(Script, NeverSeesOnlyWhatNoLineTook) {
  EXPECT_EQ(with_calls("> $ask(\"1\", 1)\nnever < $answer(_, _)"), "fail pi.server.errors");
  EXPECT_EQ(with_calls("> $ask(\"1\", 1)\n< $answer(\"1\", 1)\nnever < $answer(_, _)"), "pass");
}

TEST(Script, GroupsAndBranches) {
  const std::string twice = "repeat 2 i\n> $ask(\"1\", $i)\nsettle\nend\n";
  EXPECT_EQ(with_calls(twice + "< $answer(\"1\", 1)"), "fail pi.server.errors");
  EXPECT_EQ(with_calls(twice + "any\n< $answer(\"1\", 1)\n< $answer(\"1\", 0)\nend"), "pass");
  EXPECT_EQ(with_calls(twice + "skip < $answer(_, 0)\n< $answer(\"1\", 1)"), "pass");
  EXPECT_EQ(
      with_calls(twice + "either\n< $answer(\"1\", 1)\n< close\nor\n< $answer(\"1\", 0)\nend"),
      "pass");
  EXPECT_EQ(with_calls(twice + "either\n< $answer(\"1\", 5)\nor\n< $answer(\"1\", 6)\nend"),
            "fail pi.server.errors");
}

TEST(Script, AFaultyScriptGivesItsLineAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"sleep 1", "f:4: \"sleep\" is not a keyword"},
      {"> {\"a\":}", "f:4: bad JSON at character 6"},
      {"> raw 0g", "f:4: \"0g\" at character 1"},
      {"\n> $unheard", "f:5: $unheard is not defined"},
      {"> [_]", "f:4: this line needs a value"},
      {"rules pi.none", "f:4: there is no rule"},
      {"any\n< 1", "f:4: this block has no \"end\""},
      {"let f(x) = $f($x)\n> $f(1)", "f:5: $f is defined through itself"},
      {"define d\nuse d\nend\nuse d", "f:5: \"d\" uses itself"},
      {"repeat 999999999999\nend", "f:4: the case takes more than"},
      {"limit maxSpeed 1\n> 1", "f:2: pi-server has no limit or capability"},
      {"> ping", "f:4: \"ping\" needs a WebSocket"},
      {"", "f:2: the case has no events"},
  };
  for (const auto& [lines, cause] : cases)
    EXPECT_TRUE(outcome_of(lines).starts_with(cause)) << outcome_of(lines);
}

}  // namespace
}  // namespace wireproof

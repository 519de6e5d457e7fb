#include "harness/core/json.h"

#include <gtest/gtest.h>

#include <cmath>

#include "harness/candidate/adapter_json.h"
#include "harness/core/error.h"
#include "harness/core/notation.h"

namespace wireproof {
namespace {

Value notation(std::string_view text) { return read_notation(parse_json(text)); }

TEST(Json, KeepsIntegersRealsAndNegativeZeroApart) {
  EXPECT_TRUE(parse_json("-9007199254740993").is_integer());
  EXPECT_EQ(parse_json("-9007199254740993").integer(), -9007199254740993);
  EXPECT_EQ(parse_json(" 8.0 ").kind(), Value::Kind::real);
  EXPECT_EQ(parse_json("8.0"), Value(8));
  EXPECT_EQ(parse_json("-0"), Value(-0.0));
  EXPECT_NE(parse_json("-0"), Value(0));
}

TEST(Json, TakesExactlyOneDocument) {
  for (const char* bad : {"", "1,2", "1] [2", "1]", "[1", "{\"a\":1,}", "nul", "nulls", "01",
                          "\"\xff\"", "{} {}", "tru"}) {
    EXPECT_THROW(parse_json(bad), Error) << bad;
  }
}

TEST(Json, RefusesDeepNestingWithoutOverflow) {
  EXPECT_EQ(measure(parse_json(std::string(1025, '[') + std::string(1025, ']'))).depth, 1024U);
  EXPECT_THROW(parse_json(std::string(100'000, '[') + std::string(100'000, ']')), Error);
}

TEST(Json, PreviewCutsBetweenCharacters) { EXPECT_EQ(preview("éééé", 4), "\"é…"); }

TEST(Value, MapsAreEqualInAnyOrder) {
  EXPECT_EQ(parse_json(R"({"a":1,"b":[2],"c":null})"), parse_json(R"({"a":1,"c":null,"b":[2.0]})"));
  EXPECT_NE(parse_json(R"({"a":1,"b":2})"), parse_json(R"({"b":1,"a":2})"));
  EXPECT_NE(Value("a"), Value::of_bytes("a"));
}

TEST(Value, CanBeReplacedByItsOwnPart) {
  Value value = parse_json(R"({"a":{"b":"a text too long to be stored inline"}})");
  value = value["a"];
  value = std::move(value.edit_entries()[0].value);
  EXPECT_EQ(value, "a text too long to be stored inline");
}

TEST(Notation, ExpandsRecipes) {
  EXPECT_EQ(
      read_bytes(parse_json(
          R"(["FF",{"repeat":3,"of":[{"text":"k"},{"counter":2}]},{"repeat":3,"of":"6162"}])")),
      "\xffk00k01k02ababab");
  EXPECT_EQ(
      notation(R"({"$nest":2,"key":"a","in":{"$repeat":2,"of":{"$keys":1,"digits":2,"of":0}}})"),
      parse_json(R"({"a":{"a":[{"00":0},{"00":0}]}})"));
}

TEST(Notation, RefusesBombs) {
  for (const char* bomb :
       {R"({"$repeat":100000,"of":{"$repeat":100000,"of":0}})", R"({"$nest":100000,"in":0})",
        R"({"$bytes":{"repeat":1000000,"of":{"repeat":1000000,"of":"00"}}})",
        R"({"$repeat":9223372036854775807,"of":"xx"})"}) {
    EXPECT_THROW(notation(bomb), Error) << bomb;
  }
}

TEST(Notation, CarriesEveryValueInBothStyles) {
  const Value awkward =
      Value::map({{"$bytes", Value::of_bytes("\xff")},
                  {"__proto__", Value::array({-0.0, INFINITY, 0.1, 1e300, "\"\\\n\x01"})},
                  {"", Value::map()}});
  EXPECT_EQ(notation(to_json(awkward)), awkward);
  EXPECT_EQ(read_adapter_line(write_adapter_line(Value::map({{"value", awkward}})))["value"],
            awkward);
}

TEST(AdapterLine, HasNothingThatAReaderCouldTakeForItsEnd) {
  EXPECT_EQ(write_adapter_line(Value::map({{"value", "a\u2028\u2028b\u2029\u0085\r\v"}})),
            R"({"value":"a\u2028\u2028b\u2029\u0085\r\u000b"})"
            "\n");
}

TEST(AdapterLine, HasNoRecipes) {
  const std::string recipe = R"({"$repeat":9,"of":0})";
  EXPECT_EQ(read_adapter_line("{\"value\":" + recipe + "}")["value"], parse_json(recipe));
}

TEST(AdapterLine, MendsOnlyLoneSurrogates) {
  EXPECT_EQ(read_adapter_line(R"({"error":"\ud83d\ude00\ud83d \uDE00\\ud800"})")["error"],
            "😀\ufffd \ufffd\\ud800");
}

}  // namespace
}  // namespace wireproof

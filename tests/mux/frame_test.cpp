#include "harness/mux/frame.h"

#include <gtest/gtest.h>

#include "fuzzers/generators/generators.h"
#include "harness/mux/json_reader.h"

namespace wireproof::mux {
namespace {

std::string item_holding(std::string_view value) {
  return R"({"type":"item","streamId":"a","value":)" + std::string(value) + "}";
}

std::string_view rule_broken_by(std::string_view text) {
  const Result<Value> frame = frame_layer(Side::client).decode(text, {});
  return frame ? "" : frame.error().rule;
}

TEST(MuxFrame, TellsACornerFromAFault) {
  EXPECT_EQ(rule_broken_by(item_holding(R"("\ud800")")), kJsonCornersRule);
  EXPECT_EQ(rule_broken_by(item_holding(R"("\\\udc00\"")")), kJsonCornersRule);
  EXPECT_EQ(rule_broken_by(item_holding(R"({"a":-0,"a":1})")), kJsonCornersRule);
  EXPECT_EQ(rule_broken_by(item_holding(R"("\ud800\q")")), "mux.frame.json");
  EXPECT_EQ(rule_broken_by(item_holding(R"({"\u12":1})")), "mux.frame.json");
  EXPECT_EQ(rule_broken_by(item_holding("1e999x")), "mux.frame.json");
  EXPECT_EQ(rule_broken_by(item_holding("01e999")), "mux.frame.json");
  EXPECT_EQ(rule_broken_by(item_holding("1e999 ")), "mux.frame.lossless");
}

TEST(MuxFrame, TakesNestingUpToItsBound) {
  const auto nested = [](std::size_t depth) {
    return item_holding(std::string(depth, '[') + std::string(depth, ']'));
  };
  EXPECT_EQ(rule_broken_by(nested(kMaxJsonDepth)), "");
  EXPECT_EQ(rule_broken_by(nested(kMaxJsonDepth + 1)), kJsonCornersRule);
}

TEST(MuxFrame, PointsAtTheFault) {
  const Layer& layer = frame_layer(Side::client);
  for (const std::string_view culprit : {"-0.0", "\xff", "nul"}) {
    const std::string text = item_holding("[1, " + std::string(culprit) + "]");
    EXPECT_EQ(layer.decode(text, {}).error().offset, text.find(culprit)) << text;
  }
}

TEST(MuxFrame, ValidateAndDecodeAgreeWithTheGenerator) {
  auto choices = generators::Choices::from_seed(4);
  for (int i = 0; i < 4000; ++i) {
    const Layer& layer = frame_layer(i % 2 == 0 ? Side::client : Side::server);
    const Vector vector = generators::generate_vector(choices, layer);
    const Result<Value> frame = layer.decode(*vector.bytes, {});
    ASSERT_EQ(frame.has_value(), vector.verdict == Verdict::accept) << write_vector(vector);
    ASSERT_EQ(frame.has_value(), !layer.validate(*vector.bytes, {})) << write_vector(vector);
    if (frame) ASSERT_TRUE(*frame == *vector.value) << write_vector(vector);
  }
}

}  // namespace
}  // namespace wireproof::mux

#include <gtest/gtest.h>

#include <set>

#include "fuzzers/campaign/subject.h"
#include "fuzzers/inputs/oracle.h"
#include "harness/core/text.h"

namespace wireproof::fuzz {
namespace {

Question question_about(std::string_view layer, Bytes bytes, std::vector<Cut> cuts = {}) {
  return question_for(
             {.layer = &find_layer(layer), .cuts = std::move(cuts), .bytes = std::move(bytes)})
      .value();
}

TEST(FuzzOracle, LeavesTheChoicesThatTheRulesLeave) {
  const Bytes hello =
      from_hex("0000001d a2 6474797065 6568656c6c6f 6776657273696f6e fb8000000000000000");
  EXPECT_EQ(question_about("pi-client", hello).vector.verdict, Verdict::either);
  for (const char* value : {R"({"a":1,"a":2})", R"("\ud800")", "9007199254740993"}) {
    const std::string frame =
        R"({"type":"item","streamId":"s","value":)" + std::string(value) + "}";
    EXPECT_EQ(question_about("mux-host", frame).vector.verdict, Verdict::either) << value;
  }
}

TEST(FuzzOracle, NeverBlamesADecoderForSeeingAFaultEarly) {
  const Question cut = question_about("pi-client", from_hex("00000002 c000"), {{2}, {5}});
  ASSERT_EQ(cut.vector.steps.size(), 2);
  EXPECT_EQ(cut.vector.steps[1].chunk, from_hex("0002c000"));
  EXPECT_EQ(question_about("pi-client", from_hex("00000009 c000")).vector.wire_bytes(),
            from_hex("00000009"));
}

TEST(FuzzInputs, AmountsLeaveNoGap) {
  Choices choices = Choices::from_seed(1);
  std::set<std::size_t> seen;
  for (int i = 0; i < 100'000; ++i) seen.insert(random_amount(choices, 1000));
  EXPECT_EQ(seen.size(), 1001);
}

TEST(FuzzInputs, AWrittenInputReadsBackTheSame) {
  const CodecFormat& format = *find_target("pi-codec").codec;
  Choices choices = Choices::from_seed(1);
  Bytes input;
  for (int i = 0; i < 300; ++i) {
    input = format.write(format.read(format.mutate(choices, input, input)));
    ASSERT_EQ(format.write(format.read(input)), input);
  }
}

TEST(FuzzCauses, IgnoreWhatAMessageQuotesAndCounts) {
  EXPECT_EQ(slug_of(R"(Request "a\"b" got {"x":[1]} at 0x7ffe, twice)"), "request-got-at-twice");
  EXPECT_EQ(slug_of("../\x1b"), "unnamed");
}

}  // namespace
}  // namespace wireproof::fuzz

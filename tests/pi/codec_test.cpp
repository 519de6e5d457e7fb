#include <gtest/gtest.h>

#include "harness/core/annotation.h"
#include "harness/core/text.h"
#include "harness/pi/cbor.h"
#include "harness/pi/layers.h"
#include "harness/runner/suite.h"
#include "harness/runner/vector_judge.h"

namespace wireproof::pi {
namespace {

void expect_fault(const Layer& layer, std::string_view hex, std::string_view rule,
                  std::size_t offset) {
  const std::optional<Fault> fault = validate_all(layer, from_hex(hex), {});
  ASSERT_TRUE(fault.has_value()) << hex;
  EXPECT_EQ(fault->rule, rule) << hex;
  EXPECT_EQ(fault->offset, offset) << hex;
}

TEST(PiCodec, PointsAtTheFirstBadByte) {
  expect_fault(cbor_layer(), "82 01 c1 00", "pi.cbor.no-tags", 2);
  expect_fault(cbor_layer(), "64 61 c3a9 ff", "pi.cbor.utf8", 4);
  expect_fault(cbor_layer(), "a2 6161 00 780161 00", "pi.cbor.map-keys", 4);
  expect_fault(cbor_layer(), "01 02", "pi.cbor.single-item", 1);
  expect_fault(frame_layer(), "00000001 ff 80000000", "pi.frame.limit", 5);
  expect_fault(frame_layer(), "00000002 ff", "pi.frame.truncated", 5);
  expect_fault(message_layer(Side::client),
               "00000015 a2 6474797065 6568656c6c6f 6776657273696f6e f5",
               "pi.envelope.client-hello", 24);
}

TEST(PiCodec, FindsADuplicateInALargeMapBeforeALaterFault) {
  Bytes bytes;
  append_cbor_head(bytes, Major::map, 100);
  std::size_t duplicate = 0;
  for (int i = 0; i < 99; ++i) {
    if (i == 70) duplicate = bytes.size();
    append_cbor(bytes, std::to_string(i == 70 ? 3 : i));
    append_cbor(bytes, nullptr);
  }
  expect_fault(cbor_layer(), to_hex(bytes) + "ff", "pi.cbor.map-keys", duplicate);
}

TEST(PiCodec, SeesABadByteAtAnyPlaceInText) {
  for (std::size_t size = 1; size < 80; ++size) {
    for (std::size_t bad = 0; bad < size; ++bad) {
      std::string text(size, 'a');
      text[bad] = '\x80';
      for (const Value& value : {Value(text), Value::array({text, "what follows"})}) {
        EXPECT_TRUE(validate_cbor(cbor_layer().encode_unchecked(value))) << size << ' ' << bad;
      }
    }
  }
}

TEST(PiCodec, TellsKeyOrderFromOtherDifferences) {
  const auto same = [](std::string_view one, std::string_view other) {
    return cbor_layer().same_encoding(from_hex(one), from_hex(other));
  };
  EXPECT_TRUE(same("a2 6161 01 6162 02", "a2 6162 02 6161 01"));
  EXPECT_FALSE(same("a2 6161 01 6162 02", "a2 6162 01 6161 02"));
  EXPECT_FALSE(same("1b 0000000100000000", "fb 41f0000000000000"));
}

TEST(PiCodec, AnnotatesUpToTheFault) {
  EXPECT_EQ(format_rows(annotate_bytes(cbor_layer(), from_hex("a1 6161 c1 00"), {})),
            "0  a1     map of 1\n"
            "1  61 61    \"a\":\n"
            "3  c1 00  <- a tag (pi.cbor.no-tags)");
}

// The vectors were written from the rules, so they also check the rule that each fault names.
TEST(Reference, NamesARuleOfEachRejectedVector) {
  const Suite suite = Suite::built_in();
  for (const Case* each :
       suite.select(std::vector<std::string>{"pi/cbor/*", "pi/frame/*", "pi/envelope/*"})) {
    if (is_huge_case(each->id)) continue;
    const Vector vector = each->vector();
    if (vector.verdict != Verdict::reject || vector.operation != Operation::decode) continue;
    const std::optional<Fault> fault =
        validate_all(*vector.layer, vector.wire_bytes(), vector.limits);
    if (!fault || vector.steps.size() > 1) continue;
    EXPECT_NE(std::ranges::find(vector.rules, fault->rule), vector.rules.end())
        << vector.id << ": " << fault->rule;
  }
}

}  // namespace
}  // namespace wireproof::pi

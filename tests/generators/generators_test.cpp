#include "fuzzers/generators/generators.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "fuzzers/generators/values.h"
#include "harness/core/json.h"
#include "harness/core/protocol.h"
#include "harness/vectors/reference_result.h"

namespace wireproof::generators {
namespace {

std::vector<const Layer*> every_layer() {
  std::vector<const Layer*> layers;
  for (const Protocol& protocol : protocols()) {
    layers.insert(layers.end(), protocol.layers.begin(), protocol.layers.end());
  }
  return layers;
}

// The generator and the reference reach their verdicts apart, so each checks the other.
void expect_reference_agrees(Vector vector) {
  vector.id = "generated";
  const std::string line = write_vector(vector);
  Vector read = read_vector(parse_json(line));
  ASSERT_EQ(disagreement_with_reference(read), std::nullopt) << line;
  const std::optional<Fault> fault = fill_in_reference_result(read);
  if (!fault) return;
  ASSERT_EQ(std::ranges::count(read.rules, fault->rule), 1) << fault->rule << " in " << line;
}

TEST(Generators, AgreeWithTheReferenceOnVerdictResultAndRule) {
  Choices choices = Choices::from_seed(1);
  for (const Layer* layer : every_layer()) {
    for (int i = 0; i < 3000; ++i) {
      ASSERT_NO_FATAL_FAILURE(expect_reference_agrees(generate_vector(choices, *layer)));
    }
  }
}

TEST(Generators, TakeAnyFuzzerInputHoweverShort) {
  Choices source = Choices::from_seed(2);
  for (const Layer* layer : every_layer()) {
    for (int i = 0; i < 1000; ++i) {
      const Bytes input = i < 256 ? Bytes(2000, static_cast<char>(i)) : random_bytes(source);
      Choices choices = Choices::from_bytes(input);
      ASSERT_NO_FATAL_FAILURE(expect_reference_agrees(generate_vector(choices, *layer)));
    }
  }
}

TEST(Choices, FollowSplitMix64) {
  Choices choices = Choices::from_seed(0);
  EXPECT_EQ(choices.bits(64), 0xe220a8397b1dcdafU);
  EXPECT_EQ(choices.bits(64), 0x6e789e6aa1b965f4U);
}

TEST(Choices, ReadBytesAndThenZeros) {
  Choices choices = Choices::from_bytes("\x07\x01\x02");
  EXPECT_EQ(choices.below(5), 2U);
  EXPECT_EQ(choices.bits(16), 0x0102U);
  EXPECT_TRUE(choices.exhausted());
  EXPECT_EQ(choices.between(3, 9), 3U);
}

TEST(Choices, ReachEverySizeAndNoMore) {
  Choices choices = Choices::from_seed(3);
  std::set<std::uint64_t> sizes;
  for (int i = 0; i < 5000; ++i) sizes.insert(choices.size(40));
  EXPECT_EQ(sizes.size(), 41U);
  EXPECT_EQ(*sizes.rbegin(), 40U);
}

}  // namespace
}  // namespace wireproof::generators

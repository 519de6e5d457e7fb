#include "tests/proofs/proof.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "harness/core/catalogue.h"
#include "harness/runner/suite.h"
#include "harness/runner/vector_judge.h"
#include "harness/script/player.h"
#include "reports/details.h"

namespace wireproof::proofs {
namespace {

std::set<std::string>& proven_rules() {
  static std::set<std::string> rules;
  return rules;
}

const Suite& built_in_suite() {
  static const Suite suite = Suite::built_in();
  return suite;
}

bool concerns(const Proof& proof, const Case& each) {
  if (each.is_stress() || is_huge_case(each.id)) return false;
  if (each.script ? each.script->role->name != proof.role : !proof.codec) return false;
  return proof.rule.empty() || std::ranges::find(each.rules, proof.rule) != each.rules.end();
}

class ProofTest : public testing::Test {
 public:
  explicit ProofTest(Proof proof) : proof_(std::move(proof)) {}

  void TestBody() override {
    const Rule* rule = find_rule(proof_.rule);
    ASSERT_TRUE(rule != nullptr || proof_.rule.empty()) << "there is no rule " << proof_.rule;
    const bool is_faulty = rule != nullptr && rule->level != Level::either;
    const std::vector<std::string> blamed =
        proof_.blamed_rules ? proof_.blamed_rules() : run_cases(is_faulty);
    if (is_faulty) {
      EXPECT_NE(std::ranges::find(blamed, proof_.rule), blamed.end())
          << "the suite named only " << testing::PrintToString(blamed);
    } else {
      EXPECT_EQ(blamed, std::vector<std::string>());
    }
  }

 private:
  std::vector<std::string> run_cases(bool is_faulty) const {
    std::vector<std::string> blamed;
    std::size_t count = 0;
    for (const Case& each : built_in_suite().cases()) {
      if (!concerns(proof_, each)) continue;
      ++count;
      const std::optional<Defect> defect =
          each.script ? judge_script_in_memory(*each.script, proof_.endpoint)
                      : judge_vector(each.vector(), proof_.codec);
      if (!defect) continue;
      blamed.push_back(defect->rule);
      EXPECT_TRUE(is_faulty) << each.id << '\n'
                             << format_details(details_of(*defect, each.reason, ""));
      if (defect->rule == proof_.rule) break;
    }
    EXPECT_GT(count, 0U) << "no case has this rule";
    return blamed;
  }

  Proof proof_;
};

TEST(Proofs, CoverEveryRule) {
  for (const Rule& rule : all_rules())
    EXPECT_TRUE(proven_rules().contains(rule.id)) << rule.id << " has no proof";
}

TEST(Suite, HasACaseForEveryRule) {
  std::set<std::string_view> covered;
  for (const Case& each : built_in_suite().cases())
    covered.insert(each.rules.begin(), each.rules.end());
  for (const Rule& rule : all_rules())
    EXPECT_TRUE(covered.contains(rule.id)) << rule.id << " has no case";
}

}  // namespace

bool add_proofs(std::vector<Proof> proofs) {
  for (Proof& proof : proofs) {
    proven_rules().insert(proof.rule);
    std::string name = (proof.rule.empty() ? proof.role : proof.rule) + "_" + proof.name;
    std::ranges::replace_if(name, [](char c) { return c == '.' || c == '-'; }, '_');
    testing::RegisterTest(
        "Proof", name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
        [proof = std::move(proof)]() -> ProofTest* { return new ProofTest(proof); });
  }
  return true;
}

}  // namespace wireproof::proofs

#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "harness/core/files.h"
#include "harness/core/text.h"
#include "harness/runner/adapter_judge.h"
#include "harness/runner/single_cases.h"
#include "reports/details.h"

// The suite as GoogleTest tests: see docs/test-frameworks.md. Only a program that links GoogleTest
// includes this header.
namespace wireproof {

struct GoogleTestOptions {
  CommandLine command;
  std::vector<std::string> cases{};  // globs; all cases if empty
  std::string known_failures{};
  std::vector<std::string> vectors{};
  std::chrono::seconds timeout{10};
};

// One candidate's cases. Its adapter starts with the first of them, and stops after the last.
class GoogleTestCandidate : public testing::Environment {
 public:
  GoogleTestCandidate(const char* test_suite, GoogleTestOptions options)
      : test_suite_(test_suite), options_(std::move(options)) {
    for (const std::string& path : options_.vectors) suite_.add_path(path);
    for (const Case* each : suite_.select(options_.cases)) {
      // In --gtest_filter a "-" starts the exclusions, and a "." ends the suite's name.
      std::string name = each->id;
      std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
      add(name, [this, each] { judge(*each); });
    }
    if (options_.known_failures.empty()) return;
    known_failures_ = {read_file(options_.known_failures), options_.known_failures};
    add("known_failures", [this] {
      for (const std::string& entry : known_failures_.stale_entries(suite_)) ADD_FAILURE() << entry;
    });
  }

  void TearDown() override { judge_.reset(); }

 private:
  struct Test : testing::Test {
    explicit Test(std::function<void()> given) : body(std::move(given)) {}
    void TestBody() override { body(); }
    std::function<void()> body;
  };

  void add(const std::string& name, const std::function<void()>& body) {
    testing::RegisterTest(test_suite_, name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [body]() -> testing::Test* { return new Test(body); });
  }

  void judge(const Case& asked) {
    if (!judge_) judge_.emplace(AdapterOptions{options_.command, options_.timeout});
    const CaseResult result = judge_one(*judge_, asked, known_failures_);
    if (result.outcome == Outcome::pass) return;
    const std::string text = std::string(name_of(result.outcome)) + ' ' + result.id + '\n' +
                             format_details(details_of(result, Report()));
    if (fails_the_run(result.outcome)) FAIL() << text;
    if (result.outcome != Outcome::warn) GTEST_SKIP() << text;
    GTEST_LOG_(WARNING) << text;
  }

  const char* test_suite_;
  GoogleTestOptions options_;
  Suite suite_ = Suite::built_in();
  KnownFailures known_failures_;
  std::optional<AdapterJudge> judge_;
};

// Call after InitGoogleTest and before RUN_ALL_TESTS. Throws Error on a bad glob or file.
inline void register_google_tests(const char* test_suite, GoogleTestOptions options) {
  testing::AddGlobalTestEnvironment(new GoogleTestCandidate(test_suite, std::move(options)));
}

}  // namespace wireproof

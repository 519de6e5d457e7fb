#pragma once

#include <cstdio>
#include <filesystem>
#include <set>

#include "fuzzers/campaign/finding.h"
#include "reports/console.h"

namespace wireproof::fuzz {

struct CampaignOptions {
  const Target* target = nullptr;
  std::filesystem::path folder{};
  std::uint64_t seed = 0;
  Clock::duration time{};
  std::uint64_t most_runs = UINT64_MAX;
  std::size_t jobs = 1;
  Clock::duration timeout{};
  std::string repro{};  // a shell command that reproduces the finding put in place of {}
};

// A campaign's folder and what it prints. Each file appears whole, and a finding is on disk before
// it is announced, so a campaign can be killed at any moment and resumed.
class Journal {
 public:
  // Throws Error if the folder is in use, or is another target's.
  Journal(const CampaignOptions& options, std::string candidate);

  std::filesystem::path corpus_folder() const { return options_.folder / "corpus"; }
  std::vector<Bytes> saved_inputs() const;
  void save_input(const Bytes& input) const;

  // Tries the findings of earlier runs again, and counts those that are still there.
  void recheck(Subject& subject, const std::function<bool(const Finding&)>& is_known);
  bool has_cause(const std::string& cause) const { return causes_.contains(cause); }
  void add(const Subject& subject, const Finding& finding);
  void add_known(const std::string& cause, const std::string& reason);

  // Of this run.
  void note_progress(std::uint64_t executions, std::size_t coverage);
  std::uint64_t earlier_executions() const { return earlier_executions_; }
  // Prints the summary, and says whether a finding breaks a binding rule.
  bool finish();

 private:
  void announce(std::string_view label, const Finding& finding, const std::string& file);
  void save();
  double seconds() const;
  std::string status() const;

  const CampaignOptions& options_;
  std::unique_ptr<FILE, int (*)(FILE*)> lock_{nullptr, std::fclose};
  Value record_;  // campaign.json
  Clock::time_point start_ = Clock::now();
  double earlier_seconds_ = 0;
  std::uint64_t earlier_executions_ = 0;
  std::uint64_t executions_ = 0;
  std::size_t coverage_ = 0;
  double next_sample_ = 0;
  double next_log_line_ = 0;
  std::set<std::string> causes_;
  std::size_t failing_ = 0;
  std::size_t warnings_ = 0;
  std::size_t known_ = 0;
  ProgressLine progress_;
};

// In order of name, without hidden ones. Empty if there is no such folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

}  // namespace wireproof::fuzz

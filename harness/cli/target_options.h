#pragma once

#include "harness/cli/common_options.h"
#include "harness/connect/running_server.h"
#include "harness/runner/judge.h"

namespace wireproof {

// What is to be judged: an adapter's command, or --connect URL and its companions.
struct TargetOptions {
  CandidateOptions candidate;
  std::string url;
  std::string cookie_file;
  std::string token_file;
  bool allow_remote = false;
  bool allow_load = false;

  void add_to(Command& command);
  // Null for an adapter. Throws Error unless exactly one of the two is given.
  std::shared_ptr<RunningServer> reach_server() const;
  JudgeFactory judge_factory(const std::shared_ptr<RunningServer>& server) const;
  JudgeFactory judge_factory() const { return judge_factory(reach_server()); }
  // The same options, as words of a shell command with no secret in it.
  std::string shell_words() const;
};

// Throws Error if the address is not on this machine, unless that is allowed.
Url parse_guarded_url(std::string_view text, bool allow_remote);

}  // namespace wireproof

#pragma once

#include <atomic>
#include <set>

#include "harness/connect/secrets.h"
#include "harness/script/player.h"
#include "harness/transport/event_loop.h"
#include "harness/transport/url.h"

namespace wireproof {

struct ConnectOptions {
  Url url;
  std::string cookie{};
  std::string token{};
  Clock::duration timeout = std::chrono::seconds(10);
  bool allows_load = false;
};

// A server that somebody else has started. All that is particular to its protocol comes from the
// cases of vectors/PROTOCOL/connect.prelude, its probes. Any number of jobs may share one.
class RunningServer {
 public:
  // Logs in, and learns what the server is and offers. Throws Error if it cannot be judged.
  explicit RunningServer(ConnectOptions options);

  const ConnectOptions& options() const { return options_; }
  const Role& role() const { return role_; }
  bool offers(const std::string& capability) const { return capabilities_.contains(capability); }

  // Null if there is none.
  const Script* probe(std::string_view id) const;
  // Both are about the `let` lines of the probes' file.
  bool defines(const std::string& name) const;
  Value evaluate(const std::string& name, const Value& variables) const;
  std::optional<Defect> judge(EventLoop& loop, const Script& script, const Value& variables) const;

  // Asks again. If the server no longer answers, it is gone for good, and this says how.
  std::optional<Defect> check_alive(EventLoop& loop);
  bool is_gone() const { return is_gone_; }

 private:
  void log_in(EventLoop& loop);
  void discover(EventLoop& loop);
  void find_capabilities(EventLoop& loop);

  ConnectOptions options_;
  const Role& role_;
  std::vector<Script> probes_;
  Secrets secrets_;
  Value facts_;  // the variables of every script
  std::set<std::string> capabilities_;
  std::atomic<bool> is_gone_ = false;
};

}  // namespace wireproof

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/candidate/process.h"
#include "harness/core/layer.h"
#include "harness/core/line_splitter.h"
#include "harness/core/result.h"

namespace wireproof {

// What a candidate says of itself.
struct Profile {
  std::string name;
  std::set<std::string, std::less<>> capabilities;

  bool offers(std::string_view capability) const { return capabilities.contains(capability); }
};

struct AdapterOptions {
  CommandLine command;
  // Only bounds hangs: how long to wait for any one thing.
  Clock::duration timeout = std::chrono::seconds(10);
};

// A running adapter that has answered `hello`. Once a method has thrown CandidateFailure, the
// process is gone and a new Adapter is needed.
class Adapter {
 public:
  using RequestId = std::int64_t;

  // Throws an Error that names the cause if the command is not an adapter.
  Adapter(EventLoop& loop, AdapterOptions options);
  ~Adapter();
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  const Profile& profile() const { return profile_; }
  const AdapterOptions& options() const { return options_; }
  void set_timeout(Clock::duration timeout) { options_.timeout = timeout; }
  EventLoop& loop() { return loop_; }
  Process& process() { return process_; }

  // Queues a request, {"op":…}; requests go out together at the next wait.
  RequestId send(Value request, const Layer* carrier = nullptr);
  // The time allowed grows with the bytes in flight, and is at least `patience`.
  Value await(RequestId id, Clock::duration patience = {});
  // Sends and awaits. A reply with "error" or "crash" is a CandidateFailure too.
  Value call(Value request, Clock::duration patience = {});

  // Events that come while there is no handler are dropped.
  void on_report(std::function<void(Value)> handler) { report_handler_ = std::move(handler); }
  bool is_running() const { return !failure_; }
  // Throws if the adapter has died or broken the protocol.
  void check();
  // Ends the adapter, and throws.
  [[noreturn]] void fail(Outcome outcome, const std::string& what);

 private:
  void greet();
  void on_output(const Event& event);
  void on_line(std::string_view line);

  EventLoop& loop_;
  AdapterOptions options_;
  Profile profile_;
  LineSplitter lines_;
  std::size_t longest_line_;
  std::string unsent_;
  RequestId next_id_ = 0;
  std::map<RequestId, std::size_t> unanswered_;  // with the size of each
  std::size_t unanswered_bytes_ = 0;
  std::map<RequestId, Value> replies_;
  std::function<void(Value)> report_handler_;
  std::optional<std::string> breach_;
  bool output_ended_ = false;
  std::optional<CandidateFailure> failure_;
  Process process_;
};

}  // namespace wireproof

#pragma once

#include <vector>

#include "harness/core/monitor.h"
#include "harness/pi/monitor/call_watch.h"

namespace wireproof::pi::watch {

// One connection's handshake, failure and close.
class ConnectionWatch {
 public:
  explicit ConnectionWatch(Context& context) : context_(context), calls_(context) {}

  // The complaint is against the side that the observation is from.
  Verdict observe(const Observation& observation);

  CallWatch& calls() { return calls_; }
  const CallWatch& calls() const { return calls_; }
  Verdict owed(const CallWatch::GateSet& starting) const;

 private:
  // Input for which the server must fail the connection.
  struct Fatal {
    std::string_view rule;
    std::string_view code;
    std::string_view what;
  };

  Verdict on_client_message(const Value& message, std::size_t size);
  Verdict on_client_fault(const Fault& fault);
  void on_fatal(Fatal fatal);
  Verdict on_server_message(const Value& message);
  Verdict on_server_hello(const Value& hello);
  Verdict on_hello_error(const std::string& code);
  Verdict on_server_fault(const Fault& fault);
  Verdict on_server_close() const;
  std::string_view failure_rule() const;

  Context& context_;
  CallWatch calls_;
  // The first fault counts, but a server that reads ahead may report a later one's code.
  std::optional<Fatal> fatal_;
  bool later_invalid_request_ = false;
  bool client_spoke_ = false;
  bool client_greeted_ = false;
  bool server_greeted_ = false;
  bool server_failed_ = false;
  bool unreadable_ = false;  // the server's side is muted, or past invalid bytes
};

}  // namespace wireproof::pi::watch

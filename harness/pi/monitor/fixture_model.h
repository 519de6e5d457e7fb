#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "harness/pi/monitor/call.h"

namespace wireproof::pi::watch {

// What is known of the fixture's state, which all connections share. A request makes its effects
// possible; only a response makes them sure. Faults are judged by the first, debts by the second.
class FixtureModel {
 public:
  void on_sent(Call& call);
  // The call never ran.
  void on_refused(const Call& call);
  void on_succeeded(const Call& call, const Response& response, Moment now);
  // The call failed or lost its connection, and may have run or not.
  void on_abandoned(const Call& call);
  void on_abort(const Call& call, bool surely);
  void on_route_ended(const std::string& session) { sessions_[session].was_left = true; }

  bool may_be_open(const std::string& gate) const;
  // The moment from which the gate is known to be open, or 0.
  Moment open_since(const std::string& gate) const { return find_gate(gate).open_since; }
  // Whether it is open, or will open with no further input and no call starting.
  bool will_open(const std::string& gate) const;
  // The moment from which the call is known to have reached its gate, or 0.
  Moment started_since(const Call& call) const;
  bool may_have_ended(const std::string& session) const { return may_be_open("end:" + session); }
  // Of an "aborted:" gate that will open: whether a cancel is the cause, not a lost connection.
  bool was_cancelled(const std::string& gate) const;
  // Whether no call on any connection can keep the session's attachments from being released.
  bool can_drain(const std::string& session) const;

  // The bounds of a topic's count of updates, over all time.
  std::int64_t surely_published(const std::string& topic) const;
  std::int64_t possibly_published(const std::string& topic) const;
  // The most of surely_published that a subscribe answered just now can ever have missed.
  std::int64_t updates_missed(const Call& subscribe) const;

 private:
  struct Gate {
    std::size_t openers = 0;
    Moment open_since = 0;
    std::size_t callers = 0;
    Moment caller_sum = 0;  // with one caller, its `sent`
    Moment starter = 0;     // the call that must have opened "started:"
    Moment aborted = 0;     // a call that is sure to be aborted
    bool may_abort = false;
    bool was_cancelled = false;
    std::int64_t updates_at_start = 0;
  };
  struct Session {
    std::map<std::string, std::size_t> calls_at_gate;
    bool was_asked_for = false;
    bool was_left = false;
  };
  struct Topic {
    std::int64_t done = 0;
    std::int64_t under_way = 0;
    std::int64_t abandoned = 0;
  };

  const Gate& find_gate(const std::string& name) const;
  Topic find_topic(const std::string& name) const;
  void set_open(const std::string& name, Moment now);
  void leave_session(const Call& call);

  std::unordered_map<std::string, Gate> gates_;
  std::unordered_map<std::string, Session> sessions_;
  std::unordered_map<std::string, Topic> topics_;
  std::set<std::string> shut_attach_gates_;
  bool any_session_may_end_ = false;
};

}  // namespace wireproof::pi::watch

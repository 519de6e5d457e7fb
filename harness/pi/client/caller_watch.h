#pragma once

#include <list>

#include "harness/core/monitor.h"
#include "harness/pi/client/caller_model.h"

namespace wireproof::pi::caller {

// Judges a client by what its caller asked for and was told. Every complaint is against the client.
class CallerWatch {
 public:
  explicit CallerWatch(const Value& start);

  Verdict observe(const Observation& observation);
  Verdict owed() const;
  // The state in which an observation finds the connection and the call that it is about.
  std::vector<std::size_t> state(const Observation& observation) const;

 private:
  // caller_watch.cpp
  void on_command(const Value& command);
  void on_call(const Value& command);
  Call::Fit fit_of(const Call& call) const;
  void on_route_query();
  void end(Attempt& attempt, Ending ending);
  void allow_route(const Value& route);
  Call* find_call(const Value& name) const;
  Complaint gave_up(const Attempt& attempt, std::string_view deed) const;

  // caller_wire.cpp
  void on_server_event(Attempt& attempt, const Observation& observation);
  void on_server_message(Attempt& attempt, const Value& message);
  void on_response(Attempt& attempt, const Value& response);
  void on_update(Attempt& attempt, const Value& message);
  void on_attachment(Attempt& attempt, const Value& route);
  Verdict on_client_event(Attempt& attempt, const Observation& observation);
  Verdict on_request(ConnectionId connection, const Value& request);
  Call* on_unsubscribe_request(const Value& request);
  Complaint unasked(ConnectionId connection, const Value& request) const;

  // caller_reports.cpp
  Verdict on_report(const Value& report);
  Verdict on_connected();
  Verdict on_disconnected(const Value& report);
  Verdict on_outcome(Call& call, const Value& report);
  Verdict on_unanswered_outcome(const Call& call, const Value& report) const;
  bool may_fail_locally(const Call& call) const;
  void note_read(const Call& call);
  Verdict on_route(const Value& route);
  bool may_be_a_guess() const;

  // caller_debts.cpp
  Verdict owed_for(const Call& call) const;
  Verdict owed_for_subscription(const Call& call) const;

  std::string server_id_;
  std::size_t max_frame_length_;
  bool has_small_buffer_;
  Moment now_ = 0;
  // Set for good once the right behaviour cannot be known. The wire is still judged.
  bool blind_ = false;
  std::vector<Attempt> attempts_;  // by connection id
  std::deque<Call> calls_;
  std::map<std::string, Call*> calls_by_name_;
  std::list<Call*> unsent_;
  std::deque<Value::Array> route_queries_;  // the right answers to each
};

}  // namespace wireproof::pi::caller

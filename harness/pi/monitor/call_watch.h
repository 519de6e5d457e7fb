#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/pi/monitor/subscription_watch.h"

namespace wireproof::pi::watch {

// All that follows the handshake on one connection.
class CallWatch {
 public:
  explicit CallWatch(Context& context) : context_(context), server_id_(context.server_id) {}
  CallWatch(const CallWatch&) = delete;
  CallWatch& operator=(const CallWatch&) = delete;

  // Their complaints are against the client.
  Verdict on_request(const Value& request, std::size_t size);
  Verdict on_cancel(const Value& cancel);

  void on_greeted(const std::string& server_id);
  Verdict on_response(const Value& message);
  Verdict on_attachment(const Value& message);
  Verdict on_update(const Value& message);

  // The server may drop the connection at any time from now.
  void doom();
  void on_closed();

  bool is_pending(const std::string& id) const { return pending_.contains(id); }
  bool may_overflow() const { return overflows_ > 0; }
  std::size_t state() const;
  std::string_view rule_for_close() const;

  // call_debts.cpp
  using GateSet = std::set<std::string>;
  void add_gates_to_start(GateSet& gates) const;
  Verdict owed(const GateSet& starting) const;

 private:
  // The pending calls with one id, oldest first.
  using Namesakes = std::vector<Call>;

  void register_call(Call& call);
  void retire(const Call& call, const Response& response);
  void tell_model(const Call& call, const Response& response);
  void allow_aborts();
  void give_up();
  bool is_doomed() const { return doomed_ || overflows_ > 0 || context_.stopping; }
  bool is_for_other_server(const Call& call) const;

  // response_rules.cpp. A complaint's message goes on from "… got the error X, ".
  Verdict match(Namesakes& calls, const Response& response, std::size_t& index);
  Verdict judge(const Call& call, const Response& response) const;
  bool excuses_error(const Call& call, std::string_view code) const;
  Verdict judge_refusal(const Call& call, const Response& response) const;
  Verdict judge_fixture_call(const Call& call, const Response& response) const;
  Verdict judge_gate_call(const Call& call, const Response& response) const;
  bool is_surely_blocked(const Call& call) const;
  Verdict check_drained() const;

  // call_debts.cpp
  bool is_surely_refused(const Call& call) const;
  bool can_finish(const Call& call, const GateSet& starting) const;
  bool has_stuck_call(const GateSet& starting) const;
  bool is_due(const Call& call, const GateSet& starting, bool stuck) const;
  Complaint unanswered(const std::string& id, const Call& call) const;

  Context& context_;
  std::string server_id_;
  RouteWatch routes_{context_};
  SubscriptionWatch subscriptions_{context_, routes_};
  std::unordered_map<std::string, Namesakes> pending_;
  Recent answered_;
  std::size_t overflows_ = 0;  // pending calls whose response may be too long to send
  bool greeted_ = false;
  bool doomed_ = false;
  bool gave_up_ = false;
};

}  // namespace wireproof::pi::watch

#pragma once

#include <map>
#include <string>

#include "harness/pi/monitor/route_watch.h"

namespace wireproof::pi::watch {

// One connection's subscription ids and their updates.
class SubscriptionWatch {
 public:
  SubscriptionWatch(Context& context, const RouteWatch& routes)
      : context_(context), routes_(routes) {}

  // These take subscribe and unsubscribe calls.
  void on_sent(const Call& call);
  void on_finished(const Call& call, const Response& response);
  Verdict judge(const Call& call, const Response& response) const;
  bool may_be_taken(const Call& subscribe) const;

  Verdict on_update(const std::string& id, const Value& update);
  Verdict owed() const;
  void clear();

 private:
  struct Subscription {
    std::size_t subscribes = 0;  // pending
    std::size_t unsubscribes = 0;
    Moment contended = 0;  // the last subscribe that found the id possibly in use
    bool live = false;
    bool blurred = false;  // the rules leave its state open, so nothing more is judged
    Target target;
    std::string topic;
    std::int64_t received = 0;
    // It gets all of its topic's updates but for between this many and that many.
    std::int64_t least_missed = 0;
    std::int64_t most_missed = 0;
  };

  bool is_surely_live(const Subscription& subscription) const;
  Verdict judge_snapshot(const Call& call, const Response& response) const;

  Context& context_;
  const RouteWatch& routes_;
  std::map<std::string, Subscription> by_id_;
};

}  // namespace wireproof::pi::watch

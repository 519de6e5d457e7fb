#include "harness/pi/monitor/subscription_watch.h"

#include <fmt/core.h>

#include "harness/core/json.h"

namespace wireproof::pi::watch {
namespace {

Value replace_with(std::int64_t number) { return Value::array({Value::array({"r", number})}); }

Value snapshot_for(const Call& call) {
  const Value member =
      Value::map({{"name", "n"}, {"kind", "state"}, {"sequence", 0}, {"ops", replace_with(0)}});
  return Value::map(
      {{"serviceId", call.name},
       {"mode", *call.argument},
       {"instances", Value::array({Value::map({{"members", Value::array({member})}})})}});
}

Value update_number(std::int64_t number) {
  return Value::map(
      {{"type", "state"}, {"member", "n"}, {"sequence", number}, {"ops", replace_with(number)}});
}

}  // namespace

void SubscriptionWatch::on_sent(const Call& call) {
  const auto [found, added] = by_id_.try_emplace(call.subscription);
  Subscription& subscription = found->second;
  if (added) ++context_.entries;
  if (call.op == Op::subscribe && !added) subscription.contended = call.sent;
  ++(call.op == Op::subscribe ? subscription.subscribes : subscription.unsubscribes);
  subscription.blurred |= subscription.subscribes > 0 && subscription.unsubscribes > 0;
}

void SubscriptionWatch::on_finished(const Call& call, const Response& response) {
  Subscription& subscription = by_id_.at(call.subscription);
  --(call.op == Op::subscribe ? subscription.subscribes : subscription.unsubscribes);
  if (response.code == "cancelled") {
    // It may have done its work all the same, unless a shut gate stopped it.
    subscription.blurred |=
        !context_.fixture || call.gate.empty() || context_.model.may_be_open(call.gate);
  } else if (response.ok && call.op == Op::subscribe) {
    subscription.live = true;
    subscription.target = call.target;
    subscription.topic = call.name;
    subscription.received = 0;
    subscription.least_missed = call.updates_before;
    subscription.most_missed = context_.model.updates_missed(call);
  } else if (response.ok && subscription.live) {
    subscription.blurred |= subscription.target != call.target;
    subscription.live = false;
  }
  if (!subscription.live && !subscription.blurred &&
      subscription.subscribes + subscription.unsubscribes == 0) {
    by_id_.erase(call.subscription);
    --context_.entries;
  }
}

void SubscriptionWatch::clear() {
  context_.entries -= by_id_.size();
  by_id_.clear();
}

bool SubscriptionWatch::is_surely_live(const Subscription& subscription) const {
  return subscription.live && !subscription.blurred && subscription.unsubscribes == 0 &&
         (!subscription.target.is_route() || routes_.surely_holds(subscription.target));
}

bool SubscriptionWatch::may_be_taken(const Call& subscribe) const {
  return by_id_.at(subscribe.subscription).contended >= subscribe.sent;
}

Verdict SubscriptionWatch::judge(const Call& call, const Response& response) const {
  const Subscription& subscription = by_id_.at(call.subscription);
  if (call.op == Op::unsubscribe) {
    if (response.ok || !context_.fixture || !subscription.live || subscription.blurred ||
        subscription.unsubscribes > 1 || subscription.target != call.target) {
      return std::nullopt;
    }
    return Complaint{"pi.server.subscription-id", "but the subscription exists"};
  }
  // A live subscription on the call's own route lasts as long as that route serves calls.
  const bool is_taken =
      is_surely_live(subscription) ||
      (subscription.live && !subscription.blurred && subscription.target == call.target);
  if (response.ok && is_taken) {
    return Complaint{"pi.server.subscription-id",
                     "but another subscription has the id " + quote(call.subscription)};
  }
  return context_.fixture ? judge_snapshot(call, response) : std::nullopt;
}

Verdict SubscriptionWatch::judge_snapshot(const Call& call, const Response& response) const {
  if (is_missing(call.name)) {
    if (response.code == "service_not_found") return std::nullopt;
    return Complaint{"pi.server.errors", "not service_not_found"};
  }
  if (!call.gate.empty() && !context_.model.may_be_open(call.gate)) {
    return Complaint{"pi.server.snapshot-first", "but the snapshot has not been made yet"};
  }
  if (response.result && *response.result == snapshot_for(call)) return std::nullopt;
  return Complaint{"pi.server.snapshot-first", "not the snapshot"};
}

Verdict SubscriptionWatch::on_update(const std::string& id, const Value& update) {
  const auto complaint = [&](std::string_view rule, std::string_view what) {
    return Complaint{rule, fmt::format("an update for subscription {} {}", quote(id), what)};
  };
  const auto found = by_id_.find(id);
  if (found == by_id_.end() || (!found->second.live && !found->second.blurred)) {
    return found != by_id_.end() && found->second.subscribes > 0
               ? complaint("pi.server.snapshot-first", "came before its snapshot")
               : complaint("pi.server.subscription-id", "came when there was no such subscription");
  }
  Subscription& subscription = found->second;
  if (subscription.blurred || !context_.fixture) return std::nullopt;
  const std::int64_t number = ++subscription.received;
  context_.note(Context::update, {magnitude(number), magnitude(by_id_.size()),
                                  subscription.target.is_route(), subscription.unsubscribes > 0});
  if (update != update_number(number)) {
    subscription.blurred = true;
    return complaint("pi.server.snapshot-first",
                     fmt::format("is {}, but number {} is next", preview(update, 120), number));
  }
  if (number > context_.model.possibly_published(subscription.topic) - subscription.least_missed) {
    return complaint("pi.server.subscription-id", "was never published to its topic");
  }
  return std::nullopt;
}

Verdict SubscriptionWatch::owed() const {
  for (const auto& [id, subscription] : by_id_) {
    const std::int64_t due =
        context_.model.surely_published(subscription.topic) - subscription.most_missed;
    if (subscription.received < due && is_surely_live(subscription)) {
      return Complaint{"pi.server.snapshot-first",
                       fmt::format("update {} of subscription {} never came",
                                   subscription.received + 1, quote(id))};
    }
  }
  return std::nullopt;
}

}  // namespace wireproof::pi::watch

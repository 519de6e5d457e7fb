// The actions on calls and subscriptions.
#include <fmt/core.h>

#include "fuzzers/generators/values.h"
#include "fuzzers/scenarios/pi_server_actions.h"
#include "harness/core/json.h"

namespace wireproof::scenarios::pi_server {
namespace {

// Within the smallest frame limit, and quick to read in a finding.
std::string small_value(Choices& choices) {
  Choices detail = Choices::from_seed(choices.bits(32));
  const std::string json = to_json(generators::random_value(detail));
  return json.size() < 1000 ? json : "null";
}

std::size_t text_length(const Cast& cast, Choices& choices) {
  constexpr std::size_t kRoomForEnvelope = 3000;
  return choices.size(cast.frame_limit > 0 ? cast.frame_limit - kRoomForEnvelope : 100'000);
}

std::string quick_call(const Cast& cast, Choices& choices) {
  switch (choices.below(10)) {
    case 0:
    case 1:
      return "$where";
    case 2:
      return choices.among({"$nothing", "$echo(null)", "$absent"});
    case 3:
      return "$throw";
    case 4:
      return fmt::format(
          "$fail(\"{}\")",
          choices.among({"service_not_found", "service_not_allowed", "service_mode_mismatch",
                         "service_member_not_found", "service_member_mismatch",
                         "service_instance_not_found", "service_stale_instance",
                         "service_invalid_value", "session_ambiguous", "session_not_found"}));
    case 5:
      return fmt::format("$fill({})", text_length(cast, choices));
    case 6:
      return fmt::format(R"($echo({{"$text":{{"repeat":{},"of":"78"}}}}))",
                         text_length(cast, choices));
    case 7:
      return fmt::format(R"({{"serviceId":"fixture","member":"where","args":[],)"
                         R"("instance":{{"key":"k","generation":{}}}}})",
                         1 + choices.size(std::uint64_t{1} << 52U));
    default:
      return fmt::format("$echo({})", small_value(choices));
  }
}

std::string malformed_call(Choices& choices) {
  Choices detail = Choices::from_seed(choices.bits(32));
  Value call =
      Value::map({{"serviceId", "fixture"}, {"member", "where"}, {"args", Value::array()}});
  Value instance = Value::map({{"key", "k"}, {"generation", 1}});
  const bool in_instance = detail.one_in(3);
  Value& map = in_instance ? instance : call;
  const Value::Entry entry = detail.pick(map.entries());
  const std::uint64_t fault = detail.below(4);
  if (fault == 0) map.erase(entry.key);
  if (fault == 1) map.set("x" + generators::random_name(detail), 1);
  if (fault == 2) map.set(entry.key, generators::random_other_kind(detail, entry.value));
  if (fault == 3) map.set(entry.key, entry.value.is_text() ? Value("") : Value(0));
  if (in_instance) call.set("instance", instance);
  const std::string json = to_json(call);
  return json.size() < 1000 ? json : "null";
}

void block_on(Cast& cast, Client& client, Choices& choices) {
  const std::string target = cast.any_target(client, choices);
  const bool abortable = !choices.one_in(5);
  const bool confirmed = !choices.one_in(4);
  const BlockedCall call{cast.request_id(client, choices), target, cast.fresh("g"), abortable};
  cast.request(client, call.id, target,
               fmt::format("${}({})", abortable ? "wait" : "hold", call.gate));
  if (confirmed) cast.ask(client, fmt::format("$wait({})", prefixed("started:", call.gate)));
  client.blocked.push_back(call);
}

Client& client_with_blocked_call(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  if (client.blocked.empty()) block_on(cast, client, choices);
  return client;
}

std::string topic_name(std::size_t index) { return fmt::format("\"t{}\"", index); }

}  // namespace

void call_at_once(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  const std::string target = cast.any_target(client, choices);
  const std::string id = cast.request_id(client, choices);
  cast.request(client, id, target, quick_call(cast, choices));
  if (target == "$server" || client.blocked.empty()) client.used_ids.push_back(id);
}

void call_in_vain(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  const std::string target = cast.any_target(client, choices);
  const std::string id = cast.request_id(client, choices);
  if (choices.one_in(2)) {
    cast.request(client, id, target, malformed_call(choices));
  } else {
    cast.request(client, id,
                 choices.among({"$otherServer",
                                R"({"serverId":$otherId,"sessionId":"s","attachmentId":"a"})"}),
                 choices.among({"$where", "$detach", R"($attach("s"))"}));
  }
  client.used_ids.push_back(id);
}

void block(Cast& cast, Choices& choices) { block_on(cast, cast.any_client(choices), choices); }

void release(Cast& cast, Choices& choices) {
  Client& client = client_with_blocked_call(cast, choices);
  const BlockedCall call = take_any(client.blocked, choices);
  cast.ask(cast.any_client(choices), fmt::format("$open({})", call.gate));
  if (call.target == "$server" || client.blocked.empty()) client.used_ids.push_back(call.id);
}

void cancel(Cast& cast, Choices& choices) {
  Client& client = client_with_blocked_call(cast, choices);
  const BlockedCall call = take_any(client.blocked, choices);
  cast.send(client, fmt::format("$cancel({}, {})", call.id, call.target));
  if (!call.abortable) {
    cast.ask(client, fmt::format("$wait({})", prefixed("aborted:", call.gate)));
    client.blocked.push_back(call);
  } else if (call.target == "$server" || client.blocked.empty()) {
    client.used_ids.push_back(call.id);
  }
}

void cancel_amiss(Cast& cast, Choices& choices) {
  Client& client = client_with_blocked_call(cast, choices);
  const BlockedCall call = choices.pick(client.blocked);
  const std::uint64_t fault = choices.below(6);
  const Client& sender = fault == 0 ? cast.any_client(choices) : client;
  std::string id = call.id;
  std::string target = call.target;
  if (fault == 1) {
    id = client.free_ids.empty() ? prefixed("0", id) : choices.pick(client.free_ids);
  } else if (fault == 2) {
    id.insert(id.size() - 1, "x");
  } else if (&sender == &client) {
    target = other_target(cast, target, choices);
  }
  cast.send(sender, fmt::format("$cancel({}, {})", id, target));
  cast.ask(sender, fmt::format("$peek({})", prefixed("aborted:", call.gate)));
}

// It settles on both sides, since the monitor cannot follow an id that is reused in a race.
void duplicate(Cast& cast, Choices& choices) {
  Client& client = client_with_blocked_call(cast, choices);
  const std::string id = choices.pick(client.blocked).id;
  const std::string target = cast.any_target(client, choices);
  cast.settle();
  cast.request(client, id, target, "$where");
  cast.settle();
}

void subscribe(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  Subscription subscription{.target = cast.any_target(client, choices)};
  std::string topic = topic_name(choices.below(Cast::kTopics));
  const std::uint64_t kind = choices.below(8);
  const std::uint64_t naming = choices.below(5);
  bool is_new = true;
  if (naming == 4 && !client.subscriptions.empty()) {
    const Subscription& first = choices.pick(client.subscriptions);
    const bool may_be_pending = first.is_slow || first.target != "$server";
    if (!cast.races && may_be_pending && (!cast.shut_gates.empty() || !client.blocked.empty()))
      return;
    subscription.id = first.id;
    is_new = false;
    if (!cast.races) cast.settle();
  } else if (naming >= 2 && !client.free_subscription_ids.empty()) {
    subscription.id = take_any(client.free_subscription_ids, choices);
    cast.settle();
  } else {
    subscription.id = cast.fresh("u", choices);
  }
  subscription.is_slow = kind >= 6 && (is_new || cast.races);
  if (subscription.is_slow) topic = cast.slow_topics.emplace_back(cast.fresh("slow"));
  if (kind == 5) topic = "\"missing\"";
  cast.request(client, cast.fresh("q"), subscription.target,
               fmt::format("$subscribe({}, {})", subscription.id, topic));
  if (subscription.is_slow) {
    cast.shut_gates.push_back(prefixed("ready:", topic));
    cast.ask(client, fmt::format("$wait({})", prefixed("started:ready:", topic)));
  }
  if (!is_new && !cast.races) cast.settle();
  if (is_new && kind == 5) client.free_subscription_ids.push_back(subscription.id);
  if (is_new && kind != 5) client.subscriptions.push_back(subscription);
}

void publish(Cast& cast, Choices& choices) {
  const Client& client = cast.any_client(choices);
  std::string topic = topic_name(choices.below(Cast::kTopics));
  if (choices.one_in(2) && !cast.slow_topics.empty()) {
    topic =
        cast.slow_topics[cast.slow_topics.size() - 1 - choices.size(cast.slow_topics.size() - 1)];
  }
  std::size_t subscribers = 1;
  for (const Client& other : cast.clients) subscribers += other.subscriptions.size();
  const std::size_t count = std::min(1 + choices.size(600), 1 + cast.updates_left / subscribers);
  cast.updates_left -= std::min(cast.updates_left, count * subscribers);
  cast.ask(client, fmt::format("$publish({}, {})", topic, count));
}

void unsubscribe(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  if (client.subscriptions.empty()) return;
  const Subscription subscription = take_any(client.subscriptions, choices);
  if (!choices.one_in(8)) cast.settle();
  cast.request(client, cast.fresh("q"), subscription.target,
               fmt::format("$unsubscribe({})", subscription.id));
  client.free_subscription_ids.push_back(subscription.id);
}

}  // namespace wireproof::scenarios::pi_server

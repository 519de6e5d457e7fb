#include <fmt/core.h>

#include <algorithm>

#include "fuzzers/scenarios/pi_server_actions.h"

namespace wireproof::scenarios::pi_server {
namespace {

using Action = void (*)(Cast&, Choices&);

// An action is listed as often as it should come up.
constexpr Action kActions[] = {
    call_at_once,   call_at_once,   call_at_once, call_in_vain,   block,        block,
    release,        release,        cancel,       cancel,         cancel_amiss, duplicate,
    subscribe,      subscribe,      publish,      publish,        unsubscribe,  attach,
    attach,         attach,         detach,       call_stale,     call_stale,   end_session,
    open_slow_gate, open_slow_gate, disconnect,   botch_handshake};

constexpr std::size_t kMostRepeats = 200;
constexpr std::size_t kRoutesRetried = 5;

// Repeating an action, alike, varied or on one client after another, reaches large counts in few
// records.
void play_action(Cast& cast, Choices& choices) {
  const Action action = choices.pick(kActions);
  const bool settles = !choices.one_in(2);
  const bool many = choices.one_in(24);
  const bool crowd = !many && choices.one_in(12);
  const std::size_t repeats = many    ? choices.size(kMostRepeats)
                              : crowd ? 1 + choices.size(cast.clients.size() - 2)
                                      : 0;
  const bool varies = many && choices.one_in(2);
  Choices varied = Choices::from_seed(varies ? choices.bits(16) : 0);
  for (std::size_t turn = 0; turn <= repeats && !cast.is_full(); ++turn) {
    cast.client_offset = crowd ? turn : 0;
    Choices alike = choices;
    action(cast, varies ? varied : alike);
  }
  cast.client_offset = 0;
  if (settles) cast.settle();
}

// A large count often does its harm only when something is taken away.
void take_one_of_each(Cast& cast) {
  Choices simplest = Choices::from_bytes({});
  for (const Client& client : cast.clients) {
    if (client.blocked.size() > 1) cancel(cast, simplest);
    if (client.subscriptions.size() > 1) unsubscribe(cast, simplest);
    ++cast.client_offset;
  }
  cast.client_offset = 0;
}

// A detach must wait for the last of its calls, however many have gone before.
void drain_all_but_one(Cast& cast) {
  cast.settle();
  for (Client& client : cast.clients) {
    const auto on_route = [](const BlockedCall& call) { return call.target != "$server"; };
    const auto last = std::find_if(client.blocked.rbegin(), client.blocked.rend(), on_route);
    if (last == client.blocked.rend()) continue;
    const std::vector<BlockedCall> kept = {*last};
    cast.ask(client, "$detach");
    for (const BlockedCall& call : std::exchange(client.blocked, kept)) {
      if (call.gate != kept[0].gate) cast.ask(client, fmt::format("$open({})", call.gate));
    }
    cast.settle();
    cast.ask(client, "$where");
  }
}

// Lets everything finish and then uses all that is left, so that damage done earlier shows.
void wind_up(Cast& cast) {
  cast.client(0);
  cast.settle();
  for (const std::string& gate : cast.shut_gates) {
    cast.ask(cast.client(0), fmt::format("$open({})", gate));
  }
  bool has_subscriptions = false;
  for (Client& client : cast.clients) {
    for (const BlockedCall& call : client.blocked) {
      cast.ask(client, fmt::format("$open({})", call.gate));
    }
    has_subscriptions |= !client.subscriptions.empty() || !client.free_subscription_ids.empty();
  }
  cast.settle();
  for (Client& client : cast.clients) {
    cast.learn_routes(client);
    if (!client.routes.empty())
      cast.request(client, cast.fresh("q"), client.routes.back(), "$where");
  }
  for (std::size_t topic = 0; has_subscriptions && topic < Cast::kTopics; ++topic) {
    cast.ask(cast.client(0), fmt::format("$publish(\"t{}\", 1)", topic));
  }
  cast.settle();
}

// Tries the last few routes again, and ends those that are left.
void end_routes(Cast& cast, bool by_ending_sessions) {
  for (const Client& client : cast.clients) {
    if (client.routes.empty()) continue;
    const std::size_t count = client.routes.size();
    for (std::size_t old = count - std::min(count, kRoutesRetried); old + 1 < count; ++old) {
      cast.request(client, cast.fresh("q"), client.routes[old], "$where");
    }
    cast.ask(client, by_ending_sessions ? fmt::format("$open({})", prefixed("end:", client.session))
                                        : "$detach");
  }
}

}  // namespace

std::string write_scenario(Plan& plan) {
  Cast cast(plan);
  for (Choices& choices : plan.actions) play_action(cast, choices);
  take_one_of_each(cast);
  if (plan.setup.one_in(2)) drain_all_but_one(cast);
  wind_up(cast);
  end_routes(cast, plan.setup.one_in(2));
  return cast.take_script();
}

}  // namespace wireproof::scenarios::pi_server

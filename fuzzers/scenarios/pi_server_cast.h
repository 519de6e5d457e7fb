#pragma once

#include <array>
#include <string>
#include <vector>

#include "fuzzers/scenarios/scenario.h"

namespace wireproof::scenarios::pi_server {

using generators::Choices;

// Every string here is a script's expression, with its quotes if it is text.

// A call that was left at a gate.
struct BlockedCall {
  std::string id;
  std::string target;
  std::string gate;
  bool abortable = true;
};

struct Subscription {
  std::string id;
  std::string target;
  bool is_slow = false;
};

struct Client {
  std::string name{};  // empty until it connects
  std::vector<std::string> routes{};
  std::string session{};  // that it last asked for
  bool is_attached = false;
  std::size_t routes_awaited = 0;
  std::vector<BlockedCall> blocked{};
  std::vector<Subscription> subscriptions{};
  std::vector<std::string> used_ids{};  // of requests that the next settle sees answered
  std::vector<std::string> free_ids{};
  std::vector<std::string> free_subscription_ids{};
};

struct Session {
  std::string name{};
  bool may_be_switched_to = false;  // by an attach that is stuck behind other calls
};

// The lines so far, and a rough idea of the state that they lead to. The idea only aims the next
// action: the monitor alone says what is right, so a mistake in it cannot fail a correct server.
class Cast {
 public:
  static constexpr std::size_t kTopics = 3;

  explicit Cast(Plan& plan);

  bool is_full() const;
  std::string take_script() { return std::move(script_); }

  // Connects it first if need be.
  Client& client(std::size_t index);
  Client& any_client(Choices& choices) {
    return client((choices.among({0, 0, 0, 0, 1, 1, 2, 3}) + client_offset) % clients.size());
  }
  Session& any_session(Choices& choices);

  void line(std::string_view text);
  void send(const Client& client, std::string_view event);
  void request(const Client& client, std::string_view id, std::string_view target,
               std::string_view call);
  // A request on the server target under a new id.
  void ask(const Client& client, std::string_view call);
  void attach(Client& client, Session& session);
  void settle();
  // Stores the routes that have been announced, and waits for none.
  void learn_routes(Client& client);

  std::string fresh(std::string_view prefix);
  // Now and then long, or made of unusual characters.
  std::string fresh(std::string_view prefix, Choices& choices);
  std::string request_id(Client& client, Choices& choices);
  // Attaches the client first if it is to use a route and seems to have none.
  std::string any_target(Client& client, Choices& choices);

  std::array<Client, 12> clients;
  std::size_t client_offset = 0;  // turns the same choices to other clients
  std::array<Session, 3> sessions;
  std::vector<std::string> shut_gates;  // of slow sessions and topics, and of lost connections
  std::vector<std::string> slow_topics;
  std::size_t frame_limit = 0;      // 0 for the default
  std::size_t updates_left = 1000;  // keeps a play short
  // Whether to race attaches with a session's end, and subscribes with each other. A server that
  // gets those wrong would otherwise fail most plays early, and hide its other faults.
  bool races = false;

 private:
  std::string script_;
  std::size_t lines_ = 0;
  std::size_t most_lines_ = 0;
  std::size_t names_ = 0;
  bool settled_ = true;
};

std::string text(std::string_view content);
// The gate that the fixture derives from a name: prefixed("started:", gate).
std::string prefixed(std::string_view prefix, std::string_view name);

template <class Item>
Item take_any(std::vector<Item>& items, Choices& choices) {
  const auto chosen = items.begin() + static_cast<std::ptrdiff_t>(choices.below(items.size()));
  Item item = std::move(*chosen);
  items.erase(chosen);
  return item;
}

}  // namespace wireproof::scenarios::pi_server

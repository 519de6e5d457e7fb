#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/core/event.h"
#include "harness/pi/monitor/call.h"

// What is known of a client from its commands, its wire and its reports. The three arrive by
// different ways, so only a command or a server's message is sure to precede what follows it.
namespace wireproof::pi::caller {

using watch::Complaint;
using watch::Moment;
using watch::quote;
using watch::Verdict;

// The first thing that obliges or allows the client to give a connection up.
struct Ending {
  std::string_view rule;
  std::string_view what;
  // What the report of the loss must show, unless something later may have overtaken the cause.
  bool needs_code = false;
  bool needs_protocol_error = false;
};

// Valid input that a faulty client may take for an ending.
struct Suspect {
  std::string_view rule;
  std::string_view what;
  Moment sent = 0;
};

// A call, a subscription, or a request that the library makes by itself.
struct Call {
  enum class Fit : std::uint8_t { surely, perhaps, never };

  std::string name{};
  Value target{};
  Value service_call{};  // of a subscription, with null for the id until it is sent
  bool subscribes = false;
  Fit fit = Fit::surely;
  bool born_aborted = false;

  std::optional<ConnectionId> due_on{};  // the connection that was up when it was made
  ConnectionId barred_from = SIZE_MAX;   // the first connection begun after it had failed
  std::optional<ConnectionId> sent_on{};
  std::optional<Value> response{};
  Moment answered = 0;
  bool aborted = false;
  bool cancelled = false;
  bool over = false;
  bool succeeded = false;

  std::deque<Value> updates{};  // sent, and not yet reported
  std::int64_t updates_sent = 0;
  bool route_moved = false;
  bool unsubscribing = false;
  bool unsubscribed = false;
  const Call* unsubscribe_request = nullptr;

  const std::string& subscription_id() const { return service_call["args"].at(0).text(); }
  std::string_view rule_for_outcome() const {
    if (aborted) return "pi.client.cancel";
    return subscribes ? "pi.client.updates" : "pi.client.request-id";
  }
};

// One `connect` command and the connection that comes of it.
struct Attempt {
  bool opened = false;
  bool said_hello = false;
  bool greeted = false;
  bool got_early_data = false;
  bool may_overflow = false;  // the client has a call to send, and only a small buffer
  bool muted = false;
  bool closed = false;  // by either side
  bool reported_up = false;
  bool reported_down = false;
  std::optional<Ending> ending{};
  std::optional<Suspect> suspect{};
  std::optional<std::string> hello_error_code{};
  std::optional<std::string> stray_id{};

  std::map<std::string, Call*> requests{};  // the latest with each id
  std::map<std::string, Call*> subscriptions{};
  std::set<std::string> updated_ids{};
  // The routes that the client may hold, oldest first, each with the moment at which it was sent.
  std::deque<std::pair<Moment, Value>> routes{{0, Value()}};

  // What lets the client end the connection, though nothing obliges it to.
  std::optional<Ending> excuse() const {
    if (got_early_data) return Ending{"pi.client.handshake", "early data"};
    if (may_overflow) return Ending{"pi.client.disconnect", "an overflow of its buffer"};
    return std::nullopt;
  }
  bool may_be_down() const { return ending || excuse(); }
};

}  // namespace wireproof::pi::caller

#pragma once

#include <chrono>
#include <cstdint>

#include "harness/core/event.h"

namespace wireproof {

using TimerId = std::uint64_t;

// An endpoint's only way to the world. No call re-enters the endpoint.
class Outbox {
 public:
  virtual ~Outbox() = default;

  // Does nothing on a connection that has closed.
  virtual void send(ConnectionId connection, Event event) = 0;
  // A client opens a connection to the url of its `start`, and later gets `accept` or `refuse`.
  virtual ConnectionId connect() = 0;
  // Timers cannot be cancelled: an endpoint ignores those that it no longer needs.
  virtual void set_timer(TimerId timer, std::chrono::milliseconds delay) = 0;
  // An adapter event, {"event":"NAME",…}. Its "value" field is a value, not yet a notation.
  virtual void report(Value event) = 0;
};

// A reference server or client: events in, events out, with no I/O and no clock.
// A server answers every `open` with `accept` or `refuse`, whatever the transport.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  virtual void on_event(ConnectionId connection, const Event& event) = 0;
  virtual void on_timer(TimerId /*timer*/) {}
  // An adapter command, with "op" lacking its role: {"op":"stop"} shuts the endpoint down, and
  // can come twice. Throws Error on a command that the role does not have.
  virtual void on_command(const Value& command) = 0;
};

}  // namespace wireproof

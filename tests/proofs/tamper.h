#pragma once

#include <functional>
#include <string>

#include "harness/core/protocol.h"

namespace wireproof::proofs {

// What a hook can do. An event of kind `message` is encoded on its way.
class Tap {
 public:
  virtual ~Tap() = default;
  virtual void to_reference(ConnectionId connection, Event event) = 0;
  virtual void to_peer(ConnectionId connection, Event event) = 0;
  virtual void command(Value command) = 0;  // to the reference
  virtual void report(Value event) = 0;     // to Wireproof
  // Runs once nothing else can happen for that long.
  virtual void after(std::chrono::milliseconds delay, std::function<void()> action) = 0;

  Value memory;  // for the hooks, fresh in each play
};

inline Event message(Value value) {
  return {.kind = EventKind::message, .value = std::move(value)};
}

// Each hook stands in the way of the reference, and passes on what it likes. One left out passes
// all.
struct Hooks {
  using OnEvent = std::function<void(Tap&, ConnectionId, Event)>;
  using OnValue = std::function<void(Tap&, Value)>;

  std::function<void(Value& start)> start{};
  // Gets `message` (with its payload in `bytes`) and `invalid` in place of `data`.
  OnEvent inbound{};
  // Gets `data` as it arrives; used in place of `inbound`.
  OnEvent raw_inbound{};
  // Gets `message` in place of `data`.
  OnEvent outbound{};
  OnValue command{};
  OnValue report{};
  // False drops the reference's timer.
  std::function<bool(Tap&, TimerId)> timer{};
};

// The role's reference inside the hooks.
EndpointFactory tampered(std::string role, Hooks hooks);

}  // namespace wireproof::proofs

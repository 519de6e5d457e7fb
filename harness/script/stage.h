#pragma once

#include <optional>

#include "harness/core/delivery.h"
#include "harness/core/protocol.h"

namespace wireproof {

struct StageEvent {
  ConnectionId connection = 0;
  Event event{};
};

// Where one script is played once: a started candidate and the connections to it. Any method may
// throw CandidateFailure.
class Stage {
 public:
  virtual ~Stage() = default;

  // The fields of the role's `start` request and reply.
  virtual const Value& start_fields() const = 0;
  virtual void set_delivery(Delivery delivery) = 0;
  // `open` makes the connection. A command returns once the candidate has answered it.
  virtual void send(ConnectionId connection, Event event) = 0;
  virtual void hold(ConnectionId connection, bool held) = 0;
  // Starts the time that the candidate has for what it is next waited for.
  virtual void restart_timeout() = 0;
  // The candidate's next event. Nothing if there is none now, or with `wait`, none in time.
  virtual std::optional<StageEvent> next(bool wait) = 0;
};

// The fields of a role's `start` request.
Value start_request(const Role& role, std::string_view url, const Limits& limits);
// `base` with the members of `changes` set.
Value overlaid(Value base, const Value& changes);
// The headers of an upgrade: those of the `start` reply, then those of the `open` line. Names are
// in lower case, and null stands for a header to remove.
Value upgrade_headers(const Value& start_fields, const Value& open_options);

}  // namespace wireproof

#pragma once

#include <functional>
#include <memory>

#include "harness/connect/secrets.h"
#include "harness/trace/trace.h"

namespace wireproof {

// Reads along on one proxied connection, and turns its bytes into the events of a trace.
class Tap {
 public:
  struct Sinks {
    // Gets nothing at all for a connection that is not the protocol's.
    std::function<void(Side from, Event event)> record;
    std::function<void(const std::string& why)> give_up;
  };

  virtual ~Tap() = default;

  // Returns the bytes to pass on. Their events have been recorded by then.
  virtual Bytes pass(Side from, Bytes chunk) = 0;
  virtual void close(Side from) = 0;
};

// Gives one event for each frame.
std::unique_ptr<Tap> make_stream_tap(const TraceHeader& header, Tap::Sinks sinks);
// Lets other HTTP through unrecorded, and adds the credentials that it sees to `secrets`.
std::unique_ptr<Tap> make_websocket_tap(std::string path, Secrets& secrets, Tap::Sinks sinks);

}  // namespace wireproof

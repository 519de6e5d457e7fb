#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "harness/core/delivery.h"
#include "harness/core/event.h"

namespace wireproof {

// One connection, as events. It lives until it has closed or is aborted, whoever holds it.
class Link {
 public:
  using Handler = std::function<void(Event)>;

  virtual ~Link() = default;

  // Starts reading. The handler is only ever called from the event loop. A client first gets
  // `accept` or `refuse`, a server `open`. The last event is `close` or `refuse`.
  virtual void start(Handler handler) = 0;
  // Never blocks, and keeps the order. A client may send before `accept`, and need not send `open`.
  // `close` on a byte stream shuts down the sending side once all is written, and reads on until
  // the peer closes too, or a few seconds pass.
  virtual void send(Event event) = 0;
  // While held, what is sent waits, and then goes out in one write.
  virtual void hold(bool held) = 0;
  // How later sends are cut. A piece is written once the peer has read the one before.
  virtual void set_delivery(Delivery delivery) = 0;
  // Bytes sent but not yet written.
  virtual std::size_t backlog() const = 0;
  // Stops reading whenever the backlog is above `bytes`, so a peer that never reads cannot grow it.
  virtual void limit_backlog(std::size_t bytes) = 0;
  // Stops or resumes reading. A read that is under way still arrives.
  virtual void pause(bool paused) = 0;
  // Closes at once. The handler is not called again.
  virtual void abort() = 0;
};

}  // namespace wireproof

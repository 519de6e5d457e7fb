#pragma once

#include <functional>
#include <memory>

#include "harness/transport/event_loop.h"
#include "harness/transport/link.h"
#include "harness/transport/url.h"

// Byte-stream links over Unix sockets, TCP and pipes.
namespace wireproof {

// A ws URL gives its TCP connection.
std::shared_ptr<Link> connect_socket(EventLoop& loop, const Url& url);

// Takes over one end of a pipe. It gets no `open` or `accept`; a writing end needs no `start`.
std::shared_ptr<Link> pipe_link(EventLoop& loop, int descriptor);

// Accepts connections until it is destroyed, and then removes its socket file.
class Listener {
 public:
  using Handler = std::function<void(std::shared_ptr<Link>)>;

  // A Unix socket is for its owner alone, and never replaces a file. Throws Error.
  Listener(EventLoop& loop, const Url& url, Handler handler);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  // With the port that was chosen, if 0 was asked for.
  const Url& url() const { return url_; }

 private:
  class Acceptor;

  Url url_;
  std::shared_ptr<Acceptor> acceptor_;
};

}  // namespace wireproof

#pragma once

#include <map>

#include "harness/mux/monitor/judge.h"
#include "harness/mux/monitor/stream_table.h"

namespace wireproof::mux {

// Judges the client by what passes on its open sockets.
class ClientJudge {
 public:
  Ruling observe(const Observation& seen);
  Ruling owed() const;

 private:
  struct Stream {
    bool has_ended = false;
    bool is_cancelled = false;
  };

  struct Socket {
    bool got_fatal = false;
    bool got_invalid_utf8 = false;
    bool got_doubtful = false;
    bool got_stray = false;  // a frame for a stream that the client never had
    bool is_opaque = false;  // the client sent a frame that we cannot read
  };

  Ruling client_sent(const Observation& seen, const Socket& socket);
  static Ruling client_closed(const Observation& seen, const Socket& socket);

  std::map<ConnectionId, Socket> sockets_;
  StreamTable<Stream> streams_;
};

}  // namespace wireproof::mux

#pragma once

#include <array>
#include <map>
#include <set>

#include "harness/trace/tap.h"
#include "harness/transport/socket.h"

namespace wireproof {

// Passes bytes between clients and one server, and tells of each event before its peer can see it.
class Proxy {
 public:
  using Recorder = std::function<void(TraceEvent)>;
  using Announcer = std::function<void(const std::string&)>;

  // Throws Error if it cannot listen.
  Proxy(EventLoop& loop, TraceHeader header, const Url& listen, Url server, Recorder record,
        Announcer announce);
  ~Proxy();
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;

  const Url& url() const { return listener_.url(); }
  void run_until(const std::function<bool()>& done);

 private:
  struct Pair {
    std::array<std::shared_ptr<Link>, 2> links;
    std::unique_ptr<Tap> tap{};
    std::optional<ConnectionId> connection{};  // in the trace

    Link& link(Side side) const { return *links.at(static_cast<std::size_t>(side)); }
  };
  using PairId = std::uint64_t;

  void accept(std::shared_ptr<Link> client);
  void begin(PairId id, Pair& pair);
  void relay(PairId id, Side from, Event event);
  void resume_drained();

  EventLoop& loop_;
  TraceHeader header_;
  Url server_;
  Recorder record_;
  Announcer announce_;
  Secrets secrets_;
  std::map<PairId, Pair> pairs_;
  std::set<std::pair<PairId, Side>> paused_;  // because the other side reads too slowly
  PairId next_pair_ = 0;
  ConnectionId next_connection_ = 0;
  Listener listener_;
};

}  // namespace wireproof

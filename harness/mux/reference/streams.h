#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/core/endpoint.h"
#include "harness/mux/fixture.h"
#include "harness/mux/reference/inbox.h"

namespace wireproof::mux {

// The reference host's live streams on all its sockets, each running its fixture method.
class HostStreams {
 public:
  HostStreams(Outbox& outbox, std::size_t inbox_bytes)
      : outbox_(outbox), inbox_bytes_(inbox_bytes) {}

  // Takes a valid frame. False for an open with a live id.
  bool receive(ConnectionId connection, const Value& frame, std::size_t message_bytes);
  void abort_all(ConnectionId connection);

 private:
  using Key = std::pair<ConnectionId, std::string>;

  struct Stream {
    CallPlan plan;
    Inbox inbox;
    std::size_t next_step = 0;
    std::optional<std::string> awaited_gate{};
    std::vector<std::string> last_gates{};
  };

  enum class Progress : std::uint8_t { next_step, blocked, over };

  void run_ready();
  void run(const Key& key, Stream& stream);
  Progress perform(const Key& key, Stream& stream, const FixtureStep& step);
  Progress echo(const Key& key, Stream& stream, bool only_one);
  bool pass_gate(const Key& key, Stream& stream, const std::string& gate);
  void open_gate(const std::string& gate);
  void fail(const Key& key, const Failure& failure);
  void remove(const Key& key);

  Outbox& outbox_;
  std::size_t inbox_bytes_;
  std::map<Key, Stream> streams_;
  std::set<std::string> open_gates_;
  std::map<std::string, std::set<Key>> waiters_;
  // A queue, so that a long chain of gates does not become a deep recursion.
  std::deque<Key> ready_;
};

}  // namespace wireproof::mux

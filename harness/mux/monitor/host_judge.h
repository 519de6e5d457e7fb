#pragma once

#include <map>
#include <memory>
#include <set>

#include "harness/mux/monitor/forecast.h"
#include "harness/mux/monitor/stream_table.h"

namespace wireproof::mux {

// Judges the host by what passes on its open sockets.
class HostJudge {
 public:
  explicit HostJudge(const MonitorConfig& config);

  Ruling observe(const Observation& seen);
  void observe_command(const Value& command);
  Ruling owed() const;
  // A small number for the state of the stream that a frame names, to guide a fuzzer.
  std::uint32_t feature(const Observation& seen);

 private:
  struct Stream {
    std::unique_ptr<Forecast> forecast;  // of a fixture call
    bool is_cancelled = false;
    bool is_ambiguous = false;  // its id was opened twice
    bool is_after_invalid = false;
  };
  using Key = StreamTable<Stream>::Key;

  struct Socket {
    std::optional<Breach> due_close;
    // The close is due to a duplicate open, so it is off if the first stream can finish after all.
    bool is_due_to_duplicate = false;
    std::set<int> close_codes;  // those that are allowed
    bool is_accepted = false;
    bool is_muted = false;
    bool is_opaque = false;  // a frame passed that we cannot read
    // To name the rule when the host answers a harmless frame with a close or a stray frame.
    std::string_view last_rule = "mux.host.invalid-frame";
    std::string freed_id;   // of the stream that finished last
    std::size_t pings = 0;  // from the host
    std::string stray_id;   // the last one that the client named and the host does not have
  };

  void client_sent(const Observation& seen, Socket& socket);
  void client_opened(const Observation& seen, Socket& socket);
  void client_continued(const Observation& seen, Socket& socket);
  void note_gates(ConnectionId connection, const CallPlan& plan);
  static void require_close(Socket& socket, Breach breach, std::initializer_list<int> codes);
  Ruling host_sent(const Observation& seen, Socket& socket);
  Ruling host_closed(const Observation& seen, const Socket& socket) const;
  static std::string_view rule_of_needless_close(int code, const Socket& socket);
  void drop_socket(ConnectionId connection);

  bool has_fixture_;
  std::size_t inbox_bytes_;
  std::map<ConnectionId, Socket> sockets_;
  StreamTable<Stream> streams_;
  Gates gates_;
  bool peer_is_gone_ = false;
};

}  // namespace wireproof::mux

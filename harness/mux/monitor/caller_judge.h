#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "harness/mux/monitor/judge.h"

namespace wireproof::mux {

// Judges a client under an adapter: what it writes against its caller's commands, and what it
// reports against the host's frames. A command has been carried out before the next one is seen.
class CallerJudge {
 public:
  Ruling observe(const Observation& seen);
  Ruling owed() const;
  // A small number for the state of the stream concerned, to guide a fuzzer.
  std::uint32_t feature(const Observation& seen);

 private:
  using WireId = std::pair<ConnectionId, std::string>;

  struct Stream {
    std::optional<WireId> wire_id;
    // The uplink
    std::deque<ItemValue> unwritten;
    std::deque<std::optional<bool>> send_outcomes;  // yet to be reported; empty if both are right
    bool end_is_wanted = false;
    bool end_is_written = false;
    bool cancel_is_wanted = false;
    bool cancel_is_written = false;
    // The downlink
    std::deque<Value> unread;     // frames, the terminal one included
    std::string_view dropped_by;  // the rule by which a frame for it must not be read
    bool has_terminal = false;
    bool is_read = false;
    bool is_disposed = false;
    bool is_finished = false;  // by its reader's report
    bool may_be_lost = false;

    bool is_undisturbed() const { return !has_terminal && !may_be_lost; }
  };

  void on_command(const Value& command);
  static void on_send(Stream& stream, ItemValue value);
  void on_host_frame(const Observation& seen);
  void lose_socket(ConnectionId connection);
  Ruling on_open_frame(const Observation& seen);
  Ruling on_client_frame(const Observation& seen);
  static Ruling on_send_report(Stream& stream, const Value& report);
  Ruling on_reader_report(Stream& stream, const Value& report) const;
  Ruling owed_by(const std::string& name, const Stream& stream) const;
  Stream* stream_of(const Observation& seen);

  std::map<std::string, Stream> streams_;  // by the caller's name
  std::map<WireId, std::string> names_;
  std::set<ConnectionId> accepted_;
  std::set<ConnectionId> lost_;
  std::string_view last_host_rule_ = "mux.client.invalid-frame";
  bool is_opaque_ = false;  // a frame passed whose effect is unknown
};

}  // namespace wireproof::mux

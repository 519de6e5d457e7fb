#pragma once

#include <array>
#include <functional>
#include <memory>
#include <unordered_map>

#include "harness/core/protocol.h"

namespace wireproof {

// Turns the events of any number of connections into observations, by decoding their bytes.
// On a byte stream, nothing but the close follows `invalid`; a close inside a frame is `invalid`
// too.
class WireReader {
 public:
  using Observer = std::function<void(Observation&&)>;

  WireReader(const Protocol& protocol, Limits limits, Observer observer);

  void read(ConnectionId connection, Side from, const Event& event);

 private:
  struct Direction {
    std::unique_ptr<Framer> framer;
    Bytes fragments;
    bool failed = false;
  };

  Direction& direction(ConnectionId connection, Side from);
  void read_data(ConnectionId connection, Side from, std::string_view bytes);
  void end_direction(ConnectionId connection, Side from);
  void report_invalid(ConnectionId connection, Side from, std::string_view bytes, Fault fault);

  const Protocol& protocol_;
  Limits limits_;
  Observer observer_;
  std::array<std::unordered_map<ConnectionId, Direction>, 2> directions_;
};

}  // namespace wireproof

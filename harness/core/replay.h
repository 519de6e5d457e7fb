#pragma once

#include <string>

#include "harness/core/monitor.h"

namespace wireproof {

// The lines of a script that stand for one event of a trace.
//
// No valid message holds a byte string, so in these values one stands for script text: see term().
class ReplayLines {
 public:
  virtual ~ReplayLines() = default;

  // The event as it was recorded.
  virtual void keep() = 0;
  virtual void message(Side from, const Value& message) = 0;
  virtual void command(const Value& command) = 0;
  virtual void report(const Value& report) = 0;
  virtual void settle() = 0;

  // Script text in place of a value, such as "_", "?id" or "$id".
  static Value term(std::string text) { return Value::of_bytes(std::move(text)); }
};

// Turns a recorded conversation into a script for one role: what the candidate chooses freely
// becomes a capture or a wildcard, and a client gets the commands that make it say its lines.
// A server's replayer sees every connection, and a client's only one.
class Replayer {
 public:
  virtual ~Replayer() = default;

  // The rule to blame when the candidate strays from the recording.
  virtual std::string_view rule() const = 0;
  // Gets each message and each close.
  virtual void rewrite(const Observation& seen, ReplayLines& lines) = 0;
  // Gets the recorded candidate's first fault, after which the script ends. The lines must give a
  // faulty candidate cause and time to do it again, and expect only what a correct one does.
  virtual void provoke(const Observation& fault, ReplayLines& lines) = 0;
};

}  // namespace wireproof

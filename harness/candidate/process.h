#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/transport/event_loop.h"
#include "harness/transport/link.h"

namespace wireproof {

using CommandLine = std::vector<std::string>;

std::string shell_command(const CommandLine& command);

// A child in a process group of its own, with pipes for its standard streams. The whole group ends
// with this object.
class Process {
 public:
  // Throws Error if it cannot be started.
  Process(EventLoop& loop, const CommandLine& command, Link::Handler on_output);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void write(Bytes bytes) { input_->send(Event::data(std::move(bytes))); }
  // Closes its input, and gives it a moment to exit by itself.
  void dismiss();
  // Ends the group. Says how the child had ended, if it already had: "exited with status 1".
  std::optional<std::string> end(int patience_milliseconds);

  // The last few lines of its standard error.
  std::string error_tail() const;
  void forget_errors() { error_tail_.clear(); }

  // Peak resident memory of it and its descendants, in bytes, since the last reset.
  std::size_t peak_memory() const;
  // Returns the new peak.
  std::size_t reset_peak_memory() const;

 private:
  EventLoop& loop_;
  pid_t pid_ = 0;
  std::shared_ptr<Link> input_;
  std::shared_ptr<Link> output_;
  std::shared_ptr<Link> errors_;
  std::string error_tail_;
};

}  // namespace wireproof

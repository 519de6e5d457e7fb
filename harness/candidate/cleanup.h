#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>

// Nothing that Wireproof starts or makes may outlive it, even when a signal ends it.
namespace wireproof {

// Call before any thread starts. On SIGINT, SIGTERM or SIGHUP the program then ends every child,
// removes its scratch folder and dies of that signal.
void clean_up_on_signals();

// Lets a long-running command finish by itself: while one exists, the first signal only calls
// `request_stop`, on another thread.
class StopSignal {
 public:
  explicit StopSignal(std::function<void()> request_stop);
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;
};

// Runs `spawn` and remembers the process group that it returns.
pid_t spawn_tracked(const std::function<pid_t()>& spawn);
// Asks the group to end, kills what remains, and returns its leader's wait status.
int end_process_group(pid_t leader);
// Whether the child ends within the time. It is not reaped.
bool ends_within(pid_t child, int milliseconds);

// A new path in a folder that only this user can enter, and that goes when the program ends.
std::filesystem::path scratch_path(std::string_view suffix);

}  // namespace wireproof

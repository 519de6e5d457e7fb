#include "harness/candidate/cleanup.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <thread>

#include "harness/core/error.h"

namespace wireproof {
namespace {

constexpr int kGraceMilliseconds = 1000;

struct Leftovers {
  std::mutex mutex;
  std::set<pid_t> groups;
  std::filesystem::path scratch;
  std::size_t scratch_paths = 0;
  std::function<void()> request_stop;
};

// Never destroyed: a signal may come while the program exits.
Leftovers& leftovers() {
  static auto* const all = new Leftovers;
  return *all;
}

void remove_scratch() {
  std::error_code ignored;
  if (!leftovers().scratch.empty()) std::filesystem::remove_all(leftovers().scratch, ignored);
}

void await_signals(sigset_t signals) {
  int signal = 0;
  while (::sigwait(&signals, &signal) == 0) {
    // Held until the end, so that nothing new starts.
    const std::scoped_lock lock(leftovers().mutex);
    if (const auto request_stop = std::exchange(leftovers().request_stop, nullptr)) {
      request_stop();
      continue;
    }
    for (const pid_t group : leftovers().groups) ::kill(-group, SIGTERM);
    for (const pid_t group : leftovers().groups) {
      ends_within(group, kGraceMilliseconds);
      ::kill(-group, SIGKILL);
    }
    remove_scratch();
    static_cast<void>(std::signal(signal, SIG_DFL));
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    static_cast<void>(std::raise(signal));
  }
}

}  // namespace

void clean_up_on_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) ::sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(await_signals, signals).detach();
}

StopSignal::StopSignal(std::function<void()> request_stop) {
  const std::scoped_lock lock(leftovers().mutex);
  leftovers().request_stop = std::move(request_stop);
}

StopSignal::~StopSignal() {
  const std::scoped_lock lock(leftovers().mutex);
  leftovers().request_stop = nullptr;
}

pid_t spawn_tracked(const std::function<pid_t()>& spawn) {
  const std::scoped_lock lock(leftovers().mutex);
  return *leftovers().groups.insert(spawn()).first;
}

int end_process_group(pid_t leader) {
  ::kill(-leader, SIGTERM);
  ends_within(leader, kGraceMilliseconds);
  // The leader is not reaped yet, so its id still names this group and no other.
  const std::scoped_lock lock(leftovers().mutex);
  ::kill(-leader, SIGKILL);
  ::kill(leader, SIGKILL);
  leftovers().groups.erase(leader);
  int status = 0;
  ::waitpid(leader, &status, 0);
  return status;
}

bool ends_within(pid_t child, int milliseconds) {
  // Polled, since pidfd_open is refused in many containers.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
  while (true) {
    siginfo_t info{};
    if (::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        info.si_pid != 0) {
      return true;
    }
    if (std::chrono::steady_clock::now() >= deadline) return false;
    ::poll(nullptr, 0, 1);
  }
}

std::filesystem::path scratch_path(std::string_view suffix) {
  Leftovers& all = leftovers();
  const std::scoped_lock lock(all.mutex);
  if (all.scratch.empty()) {
    // Not TMPDIR: a socket's whole path has room for only 107 bytes.
    std::string folder = "/tmp/wireproof-XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr) {
      throw Error(fmt::format("cannot make a folder in /tmp: {}", std::strerror(errno)));
    }
    all.scratch = folder;
    static_cast<void>(std::atexit(remove_scratch));
  }
  return all.scratch / fmt::format("{}{}", ++all.scratch_paths, suffix);
}

}  // namespace wireproof

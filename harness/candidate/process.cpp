#include "harness/candidate/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "harness/candidate/cleanup.h"
#include "harness/core/error.h"
#include "harness/core/text.h"
#include "harness/transport/socket.h"

namespace wireproof {
namespace {

constexpr std::size_t kErrorTailBytes = 2000;
constexpr int kPipeBytes = 1 << 20;
constexpr int kDismissalMilliseconds = 2000;

using Descriptors = std::array<int, 3>;

pid_t spawn_in_own_group(const CommandLine& command, const Descriptors& streams) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) ::posix_spawn_file_actions_adddup2(&actions, streams.at(i), i);
  // A child that inherited another job's socket would keep that connection open.
  ::posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  sigset_t signals;
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  CommandLine words = command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t pid = 0;
  const int error =
      ::posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  for (const int stream : streams) ::close(stream);
  if (error != 0)
    throw Error(fmt::format("cannot start {}: {}", shell_quote(command[0]), std::strerror(error)));
  return pid;
}

void for_each_in_tree(const std::string& pid,
                      const std::function<void(const std::filesystem::path&)>& visit) {
  const std::filesystem::path folder = "/proc/" + pid;
  visit(folder);
  std::error_code gone;
  for (std::filesystem::directory_iterator task(folder / "task", gone), end; task != end;
       task.increment(gone)) {
    std::ifstream children(task->path() / "children");
    for (std::string child; children >> child;) for_each_in_tree(child, visit);
  }
}

}  // namespace

std::string shell_command(const CommandLine& command) {
  std::string text;
  for (const std::string& word : command) text += (text.empty() ? "" : " ") + shell_quote(word);
  return text;
}

Process::Process(EventLoop& loop, const CommandLine& command, Link::Handler on_output)
    : loop_(loop) {
  Descriptors childs{};
  const auto make_pipe = [&](int stream) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
      throw Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
    if (stream != STDERR_FILENO) ::fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
    childs.at(stream) = ends.at(stream == STDIN_FILENO ? 0 : 1);
    return pipe_link(loop, ends.at(stream == STDIN_FILENO ? 1 : 0));
  };
  input_ = make_pipe(STDIN_FILENO);
  output_ = make_pipe(STDOUT_FILENO);
  errors_ = make_pipe(STDERR_FILENO);
  pid_ = spawn_tracked([&] { return spawn_in_own_group(command, childs); });
  output_->start(std::move(on_output));
  errors_->start([this](const Event& event) {
    error_tail_ += event.bytes;
    if (error_tail_.size() > 2 * kErrorTailBytes)
      error_tail_.erase(0, error_tail_.size() - kErrorTailBytes - 1);
  });
}

Process::~Process() {
  end(0);
  errors_->abort();
}

void Process::dismiss() {
  input_->abort();
  if (pid_ != 0) ends_within(pid_, kDismissalMilliseconds);
}

std::optional<std::string> Process::end(int patience_milliseconds) {
  if (pid_ == 0) return std::nullopt;
  const bool had_ended = ends_within(pid_, patience_milliseconds);
  const int status = end_process_group(std::exchange(pid_, 0));
  input_->abort();
  output_->abort();
  if (!had_ended) return std::nullopt;
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                     ::strsignal(WTERMSIG(status)));
}

std::string Process::error_tail() const {
  loop_.poll();
  std::string_view tail = error_tail_;
  if (tail.size() > kErrorTailBytes) {
    tail.remove_prefix(tail.size() - kErrorTailBytes);
    if (const std::size_t line_end = tail.find('\n'); line_end < kErrorTailBytes / 2)
      tail.remove_prefix(line_end);
  }
  return std::string(trim(tail));
}

std::size_t Process::peak_memory() const {
  std::size_t total = 0;
  for_each_in_tree(std::to_string(pid_), [&](const std::filesystem::path& folder) {
    std::ifstream status(folder / "status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    if (std::size_t kibibytes = 0; status >> kibibytes) total += kibibytes << 10U;
  });
  return total;
}

std::size_t Process::reset_peak_memory() const {
  static constexpr int kResetPeak = 5;  // see proc_pid_clear_refs(5)
  for_each_in_tree(std::to_string(pid_), [](const std::filesystem::path& folder) {
    std::ofstream(folder / "clear_refs") << kResetPeak;
  });
  return peak_memory();
}

}  // namespace wireproof

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "harness/core/event.h"

// What passes between the pi server and the application behind it.
namespace wireproof::pi {

using CallId = std::uint64_t;
using AttachmentId = std::uint64_t;
using Task = std::function<void()>;

constexpr AttachmentId kServerTarget = 0;

// Work that waits until the present step is over, so that nothing is re-entered.
class TaskQueue {
 public:
  void post(Task task) { tasks_.push_back(std::move(task)); }
  void run() {
    while (!tasks_.empty()) {
      const Task task = std::move(tasks_.front());
      tasks_.pop_front();
      task();
    }
  }

 private:
  std::deque<Task> tasks_;
};

// Where a call runs: on a connection's server target, or in one of its attachments.
struct Scope {
  ConnectionId connection = 0;
  AttachmentId attachment = kServerTarget;
  std::string session{};
};

struct Invocation {
  CallId call = 0;
  Scope scope{};
  Value body{};  // a well-formed call
};

struct Outcome {
  enum class Kind : std::uint8_t { success, refusal, fault };

  Kind kind = Kind::success;
  std::optional<Value> result{};
  std::string code{};
  std::string message{};

  static Outcome of(Value result) { return {.result = std::move(result)}; }
  static Outcome refusal(std::string code, std::string message) {
    return {.kind = Kind::refusal, .code = std::move(code), .message = std::move(message)};
  }
  // An unexpected failure, whose text is not for the client.
  static Outcome fault(std::string message) {
    return {.kind = Kind::fault, .message = std::move(message)};
  }
};

class Application {
 public:
  virtual ~Application() = default;

  // Leads to one Server::finish, now or later.
  virtual void invoke(const Invocation& invocation) = 0;
  virtual void abort(CallId call) = 0;

  virtual bool has_session(const std::string& session) = 0;
  // Posts `ready` once the session has taken one more client, or else says why it cannot.
  virtual std::optional<Outcome> acquire(const std::string& session, Task ready) = 0;
  // Comes once for each client taken, and once for each connection's server target.
  virtual void release(const Scope& scope) = 0;
};

}  // namespace wireproof::pi

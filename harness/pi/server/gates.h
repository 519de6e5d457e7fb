#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "harness/pi/server/application.h"

namespace wireproof::pi {

// The fixture's named latches.
class Gates {
 public:
  using Ticket = std::uint64_t;

  explicit Gates(TaskQueue& tasks) : tasks_(tasks) {}

  bool is_open(const std::string& name) const {
    const auto found = gates_.find(name);
    return found != gates_.end() && found->second.open;
  }

  void open(const std::string& name) {
    Gate& gate = gates_[name];
    gate.open = true;
    for (auto& [ticket, task] : std::exchange(gate.waiting, {})) tasks_.post(std::move(task));
  }

  // Posts the task once the gate is open.
  Ticket await(const std::string& name, Task task) {
    Gate& gate = gates_[name];
    gate.waiting.emplace(++last_ticket_, std::move(task));
    if (gate.open) open(name);
    return last_ticket_;
  }

  void leave(const std::string& name, Ticket ticket) { gates_[name].waiting.erase(ticket); }

 private:
  struct Gate {
    bool open = false;
    std::map<Ticket, Task> waiting;
  };

  TaskQueue& tasks_;
  std::unordered_map<std::string, Gate> gates_;
  Ticket last_ticket_ = 0;
};

}  // namespace wireproof::pi

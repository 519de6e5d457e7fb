#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/core/delivery.h"
#include "harness/core/protocol.h"
#include "harness/script/pattern.h"

// The syntax tree of docs/scripts.md.
namespace wireproof {

// A line with an arrow.
struct EventLine {
  std::string connection{};
  Side from = Side::client;  // means nothing for a command or a report
  EventKind kind = EventKind::message;
  std::optional<Pattern> argument{};

  bool is_for_adapter() const { return kind == EventKind::command || kind == EventKind::report; }
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : std::uint8_t {
    event,
    never,
    skip,
    settle,
    rules,
    let,
    use,
    repeat,
    any,
    either
  };

  Kind kind = Kind::event;
  std::size_t line = 0;
  EventLine event{};                 // event, never, skip; the connection of a use
  std::string name{};                // the rule, variable, block or counter
  std::vector<Pattern> arguments{};  // let, use, repeat
  std::vector<Block> blocks{};       // repeat, any, either
};

// What `let` and `define` give a name to.
struct Definitions {
  struct Function {
    std::vector<std::string> parameters;
    Pattern body;
  };
  struct Procedure {
    std::vector<std::string> parameters;
    Block body;
    std::string file;
  };

  std::map<std::string, Function, std::less<>> functions;
  std::map<std::string, Procedure, std::less<>> procedures;
};

struct Script {
  std::string id{};
  std::string file{};
  std::size_t line = 0;
  std::string_view text{};  // the case's own lines, inside the text that was parsed
  const Role* role = nullptr;
  std::string why{};
  std::vector<std::string> rules{};
  Limits limits = Value::map();
  Limits timers = Value::map();
  std::vector<std::string> needs{};
  bool stock = false;
  std::vector<Delivery> deliveries{Delivery::whole, Delivery::split, Delivery::joined};
  Block body{};
  // The case's own, then its file's. The role's prelude comes after both.
  std::vector<std::shared_ptr<Definitions>> definitions{};
};

// The cases of one file. Throws an Error that starts with "FILE:LINE: ".
std::vector<Script> parse_scripts(std::string_view text, std::string_view file);

const Definitions& prelude_of(const Role& role);

// Nothing if the line has no arrow. Throws Error.
std::optional<EventLine> parse_event_line(std::string_view line);

// The event of a line whose argument, if it has one, came to `argument`. A message stays a value.
Event make_event(const Protocol& protocol, EventKind kind, std::optional<Value> argument);
// What follows the arrow in the line for an event, in full or cut to about `most_bytes`.
std::string write_event(const Event& event, std::size_t most_bytes = SIZE_MAX);

}  // namespace wireproof

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/core/value.h"

// The monitor's parts. They share no code with the reference server, so each checks the other.
namespace wireproof::pi::watch {

// The number of an observation, from 1. 0 means never.
using Moment = std::uint64_t;

struct Complaint {
  std::string_view rule;
  std::string message;
};
using Verdict = std::optional<Complaint>;

struct Target {
  std::string server{};
  std::string session{};
  std::string attachment{};

  static Target of(const Value& target) {
    return {target["serverId"].text(), target["sessionId"].text(), target["attachmentId"].text()};
  }
  bool is_route() const { return !session.empty(); }
  bool operator==(const Target&) const = default;
};

enum class Op : std::uint8_t {
  malformed,
  other,      // well formed, and nothing more is known
  misused,    // a member of the fixture with arguments that its description does not cover
  ambiguous,  // one of several calls with one id, of which an unknown one has been answered
  echo,
  fill,
  where,
  fail,
  peek,
  // These change what later calls must answer.
  open,
  wait,
  hold,
  publish,
  release,
  remove,
  attach,
  detach,
  subscribe,
  unsubscribe,
};

// A request that has no response yet.
struct Call {
  Moment sent = 0;
  Op op = Op::other;
  Target target{};
  std::string name{};          // the gate, session, topic or error code that it is about
  std::string gate{};          // at which it can block
  std::string subscription{};  // the id
  std::optional<Value> argument{};
  std::int64_t count = 0;
  bool has_instance = false;

  bool pipelined = false;  // sent before the server's hello
  bool may_be_duplicate = false;
  bool cancelled = false;
  bool may_overflow = false;
  bool may_run = false;         // it is not sure to be refused, so its effects count as possible
  bool on_known_route = false;  // its target was the route when it was sent
  bool already_so = false;      // an attach or detach asked for the route that there was
  std::int64_t updates_before = 0;  // of a subscribe: its topic's updates that it cannot get

  bool has_effects() const { return op >= Op::open; }
  bool changes_route() const { return op == Op::attach || op == Op::detach; }
  bool is_abortable() const { return op == Op::wait || op == Op::subscribe; }
};

// Without the fixture, only the calls that the protocol itself names are told apart.
Call read_call(const Value& request, bool fixture);

struct Response {
  explicit Response(const Value& message)
      : ok(message["ok"].is_true()),
        result(message.find("result")),
        code(message["error"]["code"].text()),
        text(message["error"]["message"].text()) {}

  // "the error cancelled", "the result 1" or "no result".
  std::string describe() const;

  bool ok;
  const Value* result;
  std::string_view code;
  std::string_view text;
};

inline bool is_missing(std::string_view name) { return name.starts_with("missing"); }
inline bool is_broken(std::string_view name) { return name.starts_with("broken"); }
inline bool is_slow(std::string_view name) { return name.starts_with("slow"); }

// A candidate's text, fit for a message.
std::string quote(std::string_view text);

}  // namespace wireproof::pi::watch

#include "harness/pi/monitor/connection_watch.h"

#include <fmt/core.h>

#include "harness/pi/limits.h"

namespace wireproof::pi::watch {
namespace {

// Below this frame limit even a hello_error may be too long to send.
constexpr std::size_t kRoomForHelloError = 1024;

}  // namespace

Verdict ConnectionWatch::observe(const Observation& observation) {
  const bool from_client = observation.from == Side::client;
  switch (observation.kind) {
    case EventKind::message:
      return from_client ? on_client_message(observation.value, observation.bytes.size())
                         : on_server_message(observation.value);
    case EventKind::invalid:
      return from_client ? on_client_fault(observation.fault) : on_server_fault(observation.fault);
    case EventKind::close:
      return from_client ? std::nullopt : on_server_close();
    case EventKind::mute:
      // A server that cannot write may stop reading, so nothing sent here is sure to take effect.
      unreadable_ = true;
      context_.fixture = false;
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

Verdict ConnectionWatch::on_client_message(const Value& message, std::size_t size) {
  const std::string& type = message["type"].text();
  const bool is_first = !std::exchange(client_spoke_, true);
  if (is_first != (type == "hello")) {
    const char* what = is_first ? "a first message that is not hello" : "a second hello";
    on_fatal({"pi.server.hello-first", "invalid_request", what});
    return Complaint{"pi.client.hello", fmt::format("the client sent {}", what)};
  }
  if (is_first && message["version"].integer() != kProtocolVersion) {
    on_fatal({"pi.server.version", "version", "a hello of another version"});
    return Complaint{"pi.client.hello", "the client's hello is not of version 8"};
  }
  client_greeted_ |= is_first;
  if (is_first || fatal_) return std::nullopt;
  return type == "request" ? calls_.on_request(message, size) : calls_.on_cancel(message);
}

Verdict ConnectionWatch::on_client_fault(const Fault& fault) {
  // A client may leave at any byte.
  if (fault.rule == "pi.frame.truncated") return std::nullopt;
  client_spoke_ = true;
  on_fatal({"pi.server.bad-input", "invalid_request", "bad input"});
  context_.note(Context::fatal, {std::hash<std::string_view>{}(fault.rule), server_greeted_});
  return Complaint{fault.rule, fault.message};
}

void ConnectionWatch::on_fatal(Fatal fatal) {
  if (fatal_) {
    later_invalid_request_ = true;
    return;
  }
  context_.note(Context::fatal, {fatal.what.size(), calls_.state()});
  fatal_ = fatal;
  calls_.doom();
}

std::string_view ConnectionWatch::failure_rule() const {
  return fatal_ ? fatal_->rule : "pi.server.handshake-timeout";
}

Verdict ConnectionWatch::on_server_message(const Value& message) {
  const std::string& type = message["type"].text();
  if (server_failed_)
    return Complaint{failure_rule(), "a " + type + " message followed hello_error"};
  if (type == "hello_error") return on_hello_error(message["error"]["code"].text());
  if (type == "hello") return on_server_hello(message);
  if (!server_greeted_) {
    return Complaint{fatal_ && !client_greeted_ ? fatal_->rule : "pi.server.hello",
                     "a " + type + " message came before the server's hello"};
  }
  if (type == "attachment") return calls_.on_attachment(message);
  if (type == "service_update") return calls_.on_update(message);
  const bool was_pending = calls_.is_pending(message["id"].text());
  Verdict verdict = calls_.on_response(message);
  if (verdict && fatal_ && !was_pending) {
    return Complaint{fatal_->rule, fmt::format("request {} was answered after {}",
                                               quote(message["id"].text()), fatal_->what)};
  }
  return verdict;
}

Verdict ConnectionWatch::on_server_hello(const Value& hello) {
  if (std::exchange(server_greeted_, true)) {
    return Complaint{fatal_ ? fatal_->rule : "pi.server.hello", "the server sent a second hello"};
  }
  const std::string& server_id = hello["serverId"].text();
  calls_.on_greeted(server_id);
  if (!client_greeted_ && fatal_) {
    return Complaint{fatal_->rule, fmt::format("the server answered {} with hello", fatal_->what)};
  }
  if (!client_greeted_) return Complaint{"pi.server.hello", "the server spoke first"};
  if (!context_.server_id.empty() && server_id != context_.server_id) {
    return Complaint{"pi.server.hello", "the hello has another serverId than the server was given"};
  }
  return std::nullopt;
}

Verdict ConnectionWatch::on_hello_error(const std::string& code) {
  server_failed_ = true;
  calls_.doom();
  // The monitor has no clock. Only a case that says hello at once, to a server with its whole
  // time to wait, rules the timer out.
  const bool may_time_out =
      !server_greeted_ && (!client_spoke_ || context_.has_short_timer || !context_.fixture);
  if (code == "invalid_request" && (may_time_out || later_invalid_request_)) return std::nullopt;
  if (fatal_ && code == fatal_->code) return std::nullopt;
  // Another application may turn a client away.
  if (!context_.fixture && client_greeted_ && !server_greeted_ && code != "version") {
    return std::nullopt;
  }
  if (fatal_) {
    return Complaint{fatal_->rule, fmt::format("{} got hello_error {}, not {}", fatal_->what,
                                               quote(code), fatal_->code)};
  }
  std::string_view rule = server_greeted_ ? calls_.rule_for_close() : "pi.server.hello";
  if (!client_spoke_ || (server_greeted_ && context_.has_short_timer)) rule = failure_rule();
  if (calls_.may_overflow()) rule = "pi.server.unsendable";
  if (context_.stopping) rule = "pi.server.draining";
  return Complaint{rule, "hello_error " + quote(code) + " came with nothing to call for it"};
}

Verdict ConnectionWatch::on_server_fault(const Fault& fault) {
  const bool was_unreadable = std::exchange(unreadable_, true);
  calls_.doom();
  if (fault.rule != "pi.frame.truncated") return Complaint{fault.rule, fault.message};
  if (was_unreadable || context_.stopping) return std::nullopt;
  return Complaint{calls_.may_overflow() || !context_.fixture ? "pi.server.unsendable" : fault.rule,
                   "the server closed the connection inside a frame"};
}

Verdict ConnectionWatch::on_server_close() const {
  if (server_failed_ || unreadable_ || context_.stopping || calls_.may_overflow() ||
      context_.max_frame_length < kRoomForHelloError) {
    return std::nullopt;
  }
  if (fatal_) {
    return Complaint{fatal_->rule,
                     fmt::format("after {} the server closed without hello_error", fatal_->what)};
  }
  // Any server may be shut down; only the fixture's is known not to be.
  if (!context_.fixture) return std::nullopt;
  const std::string_view rule = server_greeted_   ? calls_.rule_for_close()
                                : client_greeted_ ? "pi.server.hello"
                                                  : "pi.server.handshake-timeout";
  return Complaint{rule, "the server closed the connection with no cause and no hello_error"};
}

Verdict ConnectionWatch::owed(const CallWatch::GateSet& starting) const {
  if (unreadable_) return std::nullopt;
  if (context_.stopping) {
    return Complaint{"pi.server.draining", "the shutdown left the connection open"};
  }
  if (server_failed_) return Complaint{failure_rule(), "no close followed hello_error"};
  if (fatal_) return Complaint{fatal_->rule, fmt::format("{} got no hello_error", fatal_->what)};
  if (server_greeted_) return calls_.owed(starting);
  return client_greeted_ ? Verdict({"pi.server.hello", "the hello got no answer"}) : std::nullopt;
}

}  // namespace wireproof::pi::watch

#include "harness/candidate/adapter_stage.h"

#include <fmt/core.h>

#include "harness/candidate/cleanup.h"

namespace wireproof {
namespace {

// Some servers are whole applications.
constexpr std::chrono::seconds kStartPatience(60);

std::string fresh_url(const Protocol& protocol) {
  if (protocol.transport == Transport::websocket)
    return fmt::format("ws://127.0.0.1:0{}", protocol.websocket_path);
  return "unix:" + scratch_path(".sock").string();
}

bool is_local_url(const Value& url) {
  try {
    return Url::parse(url.text()).is_local();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

AdapterStage::AdapterStage(Adapter& adapter, const Role& role, const Limits& limits)
    : SocketStage(adapter.loop(), role, start_request(role, fresh_url(*role.protocol), limits),
                  adapter.options().timeout),
      adapter_(adapter),
      prefix_(std::string(role.name) + ".") {
  if (role.side == Side::client) listen();
  Value reply = adapter.call(overlaid(Value::map({{"op", prefix_ + "start"}}), start_fields()),
                             kStartPatience);
  // A candidate must not be able to aim Wireproof at another machine, or change what it is judged
  // by.
  if (reply.has("url") && !is_local_url(reply["url"])) {
    adapter.fail(Outcome::crash,
                 "the \"url\" in its answer to start is not a Unix socket or a loopback address");
  }
  reply.erase("id");
  reply.erase("limits");
  add_start_fields(reply);
  adapter.on_report([this](Value event) {
    try {
      receive(0, {.kind = EventKind::report, .value = std::move(event)});
    } catch (const CandidateFailure& flood) {
      // Closing the sockets would not stop this one.
      adapter_.fail(flood.outcome(), flood.what());
    }
  });
}

void AdapterStage::stop() {
  abort_links();
  send_command(Value::map({{"op", "stop"}}));
}

void AdapterStage::send_command(const Value& command) {
  if (!command["op"].is_text()) throw Error("a command needs an \"op\"");
  if (command.has("id")) throw Error("a command cannot have a field \"id\"");
  adapter_.call(overlaid(command, Value::map({{"op", prefix_ + command["op"].text()}})));
}

Playback play_on_adapter(Adapter& adapter, const Script& script, const Limits& limits,
                         const PlayOptions& options) {
  Playback playback;
  std::optional<Defect>& defect = playback.defect;
  adapter.process().forget_errors();
  try {
    AdapterStage stage(adapter, *script.role, limits);
    playback = play(script, stage, options);
    stage.stop();
  } catch (const CandidateFailure& failure) {
    // A death closes the sockets first, so it explains whatever the script saw.
    const bool explains =
        !defect || defect->outcome == Outcome::warn || failure.outcome() == Outcome::crash;
    if (!defect) defect = Defect{.rule = script.rules.at(0)};
    if (explains) {
      defect->outcome = failure.outcome();
      defect->message = failure.what();
    }
  }
  if (defect) defect->standard_error = adapter.process().error_tail();
  return playback;
}

}  // namespace wireproof

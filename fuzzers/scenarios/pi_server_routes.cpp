// The actions on routes, sessions and connections.
#include <fmt/core.h>

#include "fuzzers/generators/pi_messages.h"
#include "fuzzers/scenarios/pi_server_actions.h"
#include "harness/core/text.h"
#include "harness/pi/envelope.h"
#include "harness/pi/frame.h"

namespace wireproof::scenarios::pi_server {
namespace {

// Input for which a server must fail the connection.
std::string bad_input(const Cast& cast, Choices& choices) {
  const std::uint64_t kind = choices.below(4);
  if (kind == 0) return "raw 00000000";
  if (kind == 1) {
    const std::size_t limit =
        cast.frame_limit > 0 ? cast.frame_limit : pi::kMaxFrameLength.standard;
    return "raw " + to_hex(pi::frame_header(limit + 1 + choices.size(UINT32_MAX - limit - 1)));
  }
  Choices detail = Choices::from_seed(choices.bits(32));
  const generators::Sample sample = generators::broken_pi_message(detail, Side::client);
  const Bytes frame =
      sample.wire ? pi::encode_frame(*sample.wire) : pi::encode_message_unchecked(sample.value);
  return "raw " + (frame.size() < 1000 ? to_hex(frame) : "00000001ff");
}

}  // namespace

std::string other_target(Cast& cast, const std::string& target, Choices& choices) {
  const Client& owner = cast.any_client(choices);
  const std::uint64_t fault = choices.below(6);
  if (fault < 3 && !owner.routes.empty()) {
    return owner.routes[owner.routes.size() - 1 - choices.size(owner.routes.size() - 1)];
  }
  if (target == "$server") return fault % 2 == 0 ? "$otherServer" : "$noRoute";
  if (fault < 4) return choices.among({"$server", "$noRoute"});
  const std::string session = cast.any_session(choices).name;
  return fault == 4 ? fmt::format("$route({}, {}.attachmentId)", session, target)
                    : fmt::format("$route({0}.sessionId, $join({0}.attachmentId, \"x\"))", target);
}

void attach(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  const std::uint64_t kind = choices.below(12);
  const bool learns = !choices.one_in(6);
  Session& session = cast.any_session(choices);
  if (kind == 11) return cast.ask(client, R"($attach("missing"))");
  // Attaching again changes nothing, so most of the time a session that would be is replaced.
  if (kind < 7 && session.name == client.session) session = {cast.fresh("s")};
  if (kind == 10) {
    session = {cast.fresh("slow"), true};
    cast.shut_gates.push_back(prefixed("ready:", session.name));
  }
  cast.attach(client, session);
  if (learns) cast.learn_routes(client);
}

void detach(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  cast.ask(client, "$detach");
  client.is_attached = false;
}

void call_stale(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  const std::string current = client.routes.empty() ? "$server" : client.routes.back();
  cast.request(client, cast.fresh("q"), other_target(cast, current, choices), "$where");
}

void end_session(Cast& cast, Choices& choices) {
  const Client& client = cast.any_client(choices);
  const Session session = std::exchange(cast.any_session(choices), {});
  if (!cast.races && session.may_be_switched_to) return;
  if (!cast.races) cast.settle();
  for (Client& each : cast.clients) each.is_attached &= each.session != session.name;
  cast.ask(client, choices.one_in(2) ? fmt::format("$remove({})", session.name)
                                     : fmt::format("$open({})", prefixed("end:", session.name)));
  if (cast.races && choices.one_in(2)) {
    Client& late = cast.any_client(choices);
    cast.ask(late, fmt::format("$attach({})", session.name));
  }
}

void open_slow_gate(Cast& cast, Choices& choices) {
  if (cast.shut_gates.empty()) return;
  const Client& opener = cast.any_client(choices);
  cast.ask(opener, fmt::format("$open({})", take_any(cast.shut_gates, choices)));
}

void disconnect(Cast& cast, Choices& choices) {
  Client& client = cast.any_client(choices);
  const std::uint64_t how = choices.below(8);
  if (!cast.races || !choices.one_in(3)) cast.settle();
  if (how == 1) cast.send(client, "raw 00000040a4");
  if (how <= 2) {
    cast.send(client, "close");
  } else if (how == 3 && cast.frame_limit > 0) {
    cast.ask(client, fmt::format("$fill({})", cast.frame_limit + choices.size(1000)));
  } else {
    cast.send(client, how == 4 ? "$hello" : bad_input(cast, choices));
    if (choices.one_in(2)) cast.ask(client, "$where");
  }
  const Client lost = std::exchange(client, {});
  const Client& witness = cast.any_client(choices);
  for (const BlockedCall& call : lost.blocked) {
    cast.ask(witness, fmt::format("$wait({})", prefixed("aborted:", call.gate)));
    if (!call.abortable) cast.shut_gates.push_back(call.gate);
  }
  if (!lost.session.empty()) {
    cast.ask(witness, fmt::format("$wait({})", prefixed("released:", lost.session)));
    // Only a session that nobody has left can show a release again.
    for (Session& session : cast.sessions) {
      if (session.name == lost.session && choices.one_in(2)) session = {};
    }
  }
}

void botch_handshake(Cast& cast, Choices& choices) {
  const std::string name = cast.fresh("x");
  const Client stranger{.name = name.substr(1, name.size() - 2)};
  const std::uint64_t how = choices.below(4);
  if (how == 0) {
    const std::uint64_t version = choices.size(pi::kMaxSafeInteger);
    cast.send(stranger, fmt::format(R"({{"type":"hello","version":{}}})", version));
  } else if (how == 1) {
    cast.send(stranger, R"($cancel("1", $server))");
  } else {
    if (how == 2) cast.send(stranger, "$hello");
    cast.send(stranger, bad_input(cast, choices));
  }
  if (choices.one_in(2)) cast.ask(stranger, "$where");
}

}  // namespace wireproof::scenarios::pi_server

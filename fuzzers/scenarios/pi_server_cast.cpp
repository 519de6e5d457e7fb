#include "fuzzers/scenarios/pi_server_cast.h"

#include <fmt/core.h>

#include "fuzzers/generators/values.h"
#include "harness/core/json.h"

namespace wireproof::scenarios::pi_server {
namespace {

constexpr std::size_t kMostScriptBytes = 1U << 20U;
constexpr std::size_t kSmallestFrameLimit = 8192;

}  // namespace

std::string text(std::string_view content) { return to_json(Value(content)); }

std::string prefixed(std::string_view prefix, std::string_view name) {
  return fmt::format("\"{}{}", prefix, name.substr(1));
}

Cast::Cast(Plan& plan) {
  line("rules pi.server.one-response");
  line(fmt::format("deliver {}", plan.setup.among({"whole", "joined", "joined", "split"})));
  races = plan.setup.one_in(6);
  // Many short plays find more than a few long ones.
  most_lines_ = plan.setup.among({700, 80, 80, 80, 160, 160, 160, 320});
  if (plan.setup.one_in(4) && plan.offers("maxFrameLength")) {
    frame_limit = kSmallestFrameLimit + plan.setup.size(70'000);
    line(fmt::format("limit maxFrameLength {}", frame_limit));
  }
}

bool Cast::is_full() const { return lines_ > most_lines_ || script_.size() > kMostScriptBytes; }

Client& Cast::client(std::size_t index) {
  Client& client = clients.at(index);
  if (client.name.empty()) {
    client.name = fmt::format("c{}", ++names_);
    send(client, "$hello");
  }
  return client;
}

Session& Cast::any_session(Choices& choices) {
  Session& session = choices.pick(sessions);
  if (session.name.empty()) session.name = fresh("s", choices);
  return session;
}

void Cast::line(std::string_view text) {
  script_.append(text).push_back('\n');
  ++lines_;
}

void Cast::send(const Client& client, std::string_view event) {
  line(fmt::format("{}> {}", client.name, event));
  settled_ = false;
}

void Cast::request(const Client& client, std::string_view id, std::string_view target,
                   std::string_view call) {
  send(client, fmt::format("$request({}, {}, {})", id, target, call));
}

void Cast::ask(const Client& client, std::string_view call) {
  request(client, fresh("q"), "$server", call);
}

void Cast::attach(Client& client, Session& session) {
  session.may_be_switched_to |= !client.blocked.empty() || !shut_gates.empty();
  ask(client, fmt::format("$attach({})", session.name));
  client.session = session.name;
  client.is_attached = true;
  ++client.routes_awaited;
}

void Cast::settle() {
  if (std::exchange(settled_, true)) return;
  line("settle");
  for (Client& client : clients) {
    client.free_ids.insert(client.free_ids.end(), client.used_ids.begin(), client.used_ids.end());
    client.used_ids.clear();
  }
}

void Cast::learn_routes(Client& client) {
  for (; client.routes_awaited > 0; --client.routes_awaited) {
    settle();
    const std::string id = fresh("q");
    const std::string route = fmt::format("route{}", names_);
    line(fmt::format("let {} = {}", route,
                     client.routes.empty() ? "$noRoute" : client.routes.back()));
    line(fmt::format("{} use learns({}, ?{})", client.name, id, route));
    client.routes.push_back("$" + route);
  }
}

std::string Cast::fresh(std::string_view prefix) {
  return fmt::format("\"{}{}\"", prefix, ++names_);
}

std::string Cast::fresh(std::string_view prefix, Choices& choices) {
  const std::uint64_t style = choices.below(16);
  if (style < 13) return fresh(prefix);
  Choices detail = Choices::from_seed(choices.bits(16));
  const std::string padding =
      style == 13 ? generators::random_name(detail) : std::string(detail.size(600), 'x');
  return text(fmt::format("{}{}-{}", prefix, padding, ++names_));
}

std::string Cast::request_id(Client& client, Choices& choices) {
  if (choices.one_in(3) && !client.free_ids.empty()) return take_any(client.free_ids, choices);
  return fresh("", choices);
}

std::string Cast::any_target(Client& client, Choices& choices) {
  const bool on_route = choices.below(3) > 0;
  if (on_route && !client.is_attached) {
    attach(client, any_session(choices));
    learn_routes(client);
  }
  return on_route && !client.routes.empty() ? client.routes.back() : "$server";
}

}  // namespace wireproof::scenarios::pi_server

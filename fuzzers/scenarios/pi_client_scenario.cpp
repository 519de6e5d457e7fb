// Plays a server and a caller against a pi client. The monitor judges; the script expects only what
// it needs in order to go on, such as the ids that the client chose.
#include <fmt/core.h>

#include <array>

#include "fuzzers/generators/pi_messages.h"
#include "fuzzers/generators/values.h"
#include "fuzzers/scenarios/scenario.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/pi/envelope.h"
#include "harness/pi/frame.h"

namespace wireproof::scenarios::pi_client {
namespace {

using generators::Choices;

constexpr std::size_t kSmallFrameLimit = 2048;
constexpr std::size_t kLongestValue = 400;

class ClientScenario {
 public:
  explicit ClientScenario(Plan& plan) {
    add("rules pi.client.request-id");
    add(fmt::format("deliver {}", plan.setup.among({"whole", "joined", "split"})));
    has_small_limit_ = plan.setup.one_in(3) && plan.offers("maxFrameLength");
    if (has_small_limit_) add(fmt::format("limit maxFrameLength {}", kSmallFrameLimit));
    using Self = ClientScenario;
    constexpr std::array kActions = {
        &Self::call,     &Self::respond,     &Self::abort,   &Self::subscribe,
        &Self::update,   &Self::unsubscribe, &Self::attach,  &Self::ask_route,
        &Self::catch_up, &Self::doomed_call, &Self::end,     &Self::fail_handshake,
        &Self::call,     &Self::respond,     &Self::respond, &Self::update};
    connect();
    for (Choices& choices : plan.actions) {
      const auto action = choices.pick(kActions);
      if (action != &Self::fail_handshake) connect();
      (this->*action)(choices);
    }
  }

  std::string take_script() { return std::move(script_); }

 private:
  // Its id is in the variable of its name, once `expectation` has been played.
  struct Request {
    std::string name;
    std::string expectation{};
    bool subscribes = false;
    bool can_abort = true;
  };

  struct Subscription {
    std::string name;
    bool is_on_route = false;
    bool is_granted = false;
    bool is_over = false;
    std::size_t updates = 0;
  };

  struct Connection {
    std::string name;
    std::vector<Request> unanswered{};
    std::vector<Subscription> subscriptions{};
    std::string route{};
    bool is_behind = false;  // the client may not have read the last route, or a stale update
  };

  void add(std::string_view line) { script_.append(line) += '\n'; }
  void on_wire(std::string_view line) { add(connection_->name + std::string(line)); }
  void send(std::string_view message) { on_wire(fmt::format("< {}", message)); }
  std::string fresh_name(char stem) { return fmt::format("{}{}", stem, ++names_); }

  static std::string random_json(Choices& choices) {
    if (!choices.one_in(2)) return "0";
    Choices seeded = Choices::from_seed(choices.bits(32));
    const std::string text = to_json(generators::random_value(seeded, {.most_depth = 3}));
    return text.size() <= kLongestValue ? text : "1";
  }

  void connect() {
    if (connection_) return;
    connection_ = {fresh_name('k')};
    on_wire(" use handshake");
  }

  void round_trip() {
    on_wire(fmt::format(" use roundtrip(\"{}\")", fresh_name('r')));
    connection_->is_behind = false;
  }

  void await(Request& request) {
    if (!request.expectation.empty()) on_wire(std::exchange(request.expectation, {}));
  }

  // A client may refuse a route that it does not hold, so it must have read the current one.
  std::string pick_target(Choices& choices) {
    if (!choices.one_in(2) || connection_->route.empty()) return "$server";
    if (connection_->is_behind) round_trip();
    return connection_->route;
  }

  void call(Choices& choices) {
    const std::string target = pick_target(choices);
    const bool overlaps = choices.one_in(2) && target == "$server";
    const std::string name = fresh_name('c');
    add(fmt::format(R"(! $callWith("{0}", {1}, $method("{0}", [{2}])))", name, target,
                    random_json(choices)));
    Request& request = connection_->unanswered.emplace_back(
        Request{name, fmt::format(R"(> $request(?{0}, _, $method("{0}", _)))", name)});
    if (!overlaps) await(request);
  }

  void doomed_call(Choices& choices) {
    const bool is_oversize = choices.one_in(2) && has_small_limit_;
    const std::string name = fresh_name('c');
    add(fmt::format(
        R"(! {{"op":"call","name":"{0}","target":$server,"aborted":{1},"value":$method("{0}", [{{"$text":{{"repeat":{2},"of":"78"}}}}])}})",
        name, !is_oversize, is_oversize ? kSmallFrameLimit : 1));
    if (choices.one_in(2)) add(fmt::format("! $abort(\"{}\")", name));
  }

  Subscription* find_subscription(const std::string& name) {
    const auto found = std::ranges::find(connection_->subscriptions, name, &Subscription::name);
    return found != connection_->subscriptions.end() ? &*found : nullptr;
  }

  void respond(Choices& choices) {
    std::vector<Request>& unanswered = connection_->unanswered;
    if (unanswered.empty()) return;
    const auto place =
        unanswered.begin() + static_cast<std::ptrdiff_t>(choices.below(unanswered.size()));
    Request request = std::move(*place);
    unanswered.erase(place);
    await(request);
    const std::uint64_t form = choices.below(4);
    const bool fails = form == 3;
    if (fails) {
      send(fmt::format(
          "$error(${}, \"{}\")", request.name,
          choices.among({"x", "cancelled", "invalid_request", "session_not_attached"})));
    } else if (request.subscribes) {
      send(fmt::format("$result(${0}, $snapshot(\"{0}\"))", request.name));
    } else {
      send(form == 2 ? fmt::format("$void(${})", request.name)
                     : fmt::format("$result(${}, {})", request.name, random_json(choices)));
    }
    Subscription* subscription = find_subscription(request.name);
    if (choices.one_in(4) && request.can_abort) {
      add(fmt::format("! $abort(\"{}\")", request.name));
      if (subscription != nullptr) subscription->is_over = true;
    }
    if (subscription != nullptr) (fails ? subscription->is_over : subscription->is_granted) = true;
  }

  void abort(Choices& choices) {
    std::vector<Request>& unanswered = connection_->unanswered;
    if (unanswered.empty()) return;
    const Request& request = choices.pick(unanswered);
    if (!request.can_abort) return;
    add(fmt::format("! $abort(\"{}\")", request.name));
    if (Subscription* subscription = find_subscription(request.name)) subscription->is_over = true;
    // It may now never be sent.
    if (!request.expectation.empty())
      unanswered.erase(unanswered.begin() + (&request - unanswered.data()));
  }

  // The client may give the id of an ended subscription to this one.
  void subscribe(Choices& choices) {
    const std::string target = pick_target(choices);
    if (std::erase_if(connection_->subscriptions, [](const auto& each) { return each.is_over; }) !=
        0)
      round_trip();
    const std::string name = fresh_name('s');
    on_wire(fmt::format(R"( use asksFor("{0}", {1}, ?{0}, ?{0}_id))", name, target));
    connection_->unanswered.push_back({.name = name, .subscribes = true});
    connection_->subscriptions.push_back({name, target != "$server"});
  }

  void update(Choices& choices) {
    const std::uint64_t index = choices.below(connection_->subscriptions.size() + 1);
    if (index == connection_->subscriptions.size()) {
      return send(fmt::format(
          R"({{"type":"service_update","subscriptionId":"wireproof-unknown","update":{}}})",
          random_json(choices)));
    }
    Subscription& subscription = connection_->subscriptions[index];
    for (std::uint64_t left = choices.among({1, 1, 2, 20}); left > 0; --left)
      send(fmt::format("$update(${}_id, {})", subscription.name, ++subscription.updates));
  }

  void unsubscribe(Choices& choices) {
    if (connection_->subscriptions.empty()) return;
    Subscription& subscription = choices.pick(connection_->subscriptions);
    if (!subscription.is_granted || std::exchange(subscription.is_over, true)) return;
    add(fmt::format("= $ended(\"{0}\")\n! $unsubscribe(\"{0}\")", subscription.name));
    const std::string name = fresh_name('u');
    on_wire(fmt::format(R"(> $request(?{}, _, $control("unsubscribe", [${}_id])))", name,
                        subscription.name));
    connection_->unanswered.push_back({.name = name, .can_abort = false});
  }

  void attach(Choices& choices) {
    const std::uint64_t which = choices.below(5);
    connection_->route =
        which == 4 ? "" : fmt::format(R"($route("s{}", "a{}"))", which / 2, which % 2);
    send(fmt::format("$attachment({})", which == 4 ? "null" : connection_->route));
    connection_->is_behind = true;
    for (Subscription& subscription : connection_->subscriptions)
      subscription.is_over |= subscription.is_on_route;
  }

  void ask_route(Choices& choices) {
    if (!choices.one_in(2)) round_trip();
    add(R"(! {"op":"route"})");
  }

  void catch_up(Choices& choices) { choices.one_in(2) ? round_trip() : add("settle"); }

  static std::string broken_frame(Choices& choices) {
    Choices seeded = Choices::from_seed(choices.bits(32));
    const generators::Sample sample = generators::broken_pi_message(seeded, Side::server);
    const Bytes frame =
        sample.wire ? pi::encode_frame(*sample.wire) : pi::encode_message_unchecked(sample.value);
    return "raw " + to_hex(frame.size() <= kLongestValue ? frame : pi::encode_frame({}));
  }

  // Returns whether the server may still send anything.
  bool send_fatal(Choices& choices) {
    const std::uint64_t kind = choices.below(3);
    if (kind == 0) {
      send(choices.among(
          {R"($void("wireproof-stray"))", R"($helloError("invalid_request"))",
           R"({"type":"hello","version":8,"serverId":$otherId})",
           R"($attachment({"serverId":$otherId,"sessionId":"s0","attachmentId":"a0"}))",
           "raw ffffffff"}));
    } else if (kind == 1) {
      send(broken_frame(choices));
    } else {
      send(choices.among({"raw 00", "raw 00000009", "raw 00000009a1"}));
    }
    return kind != 2;
  }

  void end(Choices& choices) {
    const std::uint64_t how = choices.below(5);
    if (how == 1) add("! $disconnect");
    if (how == 1 || (how > 1 && send_fatal(choices))) {
      if (choices.one_in(2)) send(R"($attachment($route("s0", "a0")))");
      if (!choices.one_in(3)) add("settle");
    }
    hang_up(choices);
  }

  void fail_handshake(Choices& choices) {
    if (connection_) hang_up(choices);
    connection_ = {fresh_name('k')};
    on_wire(" use dials");
    if (choices.one_in(4)) {
      add("! $disconnect\nsettle");
    } else if (send_fatal(choices)) {
      if (choices.one_in(2)) send("$welcome");
      add("settle");
    }
    hang_up(choices);
  }

  void hang_up(Choices& choices) {
    on_wire(" use hangsUp");
    if (choices.one_in(2)) add(R"(! {"op":"route"})");
    connection_.reset();
  }

  std::string script_;
  std::optional<Connection> connection_;
  std::size_t names_ = 0;
  bool has_small_limit_ = false;
};

}  // namespace

std::string write_scenario(Plan& plan) { return ClientScenario(plan).take_script(); }

}  // namespace wireproof::scenarios::pi_client

// Wireproof as both a mux client's caller and its host. It waits only for each stream's open, to
// learn the id: the monitor holds the client's frames and reports against each other.
#include <array>
#include <vector>

#include "fuzzers/generators/mux_frames.h"
#include "fuzzers/generators/values.h"
#include "fuzzers/scenarios/mux_lines.h"
#include "harness/core/json.h"

namespace wireproof::scenarios::mux_client {
namespace {

using generators::Choices;
using namespace mux_lines;

class ClientScenario {
 public:
  explicit ClientScenario(Plan& plan)
      : lines_(start_lines(plan.setup, "mux.client.open")), has_uplink_(plan.offers("uplink")) {
    add_stream();
    lines_.add("> open");
    if (!plan.setup.one_in(3)) accept();
  }

  void act(Choices& action) {
    using Act = void (ClientScenario::*)(Choices&);
    using C = ClientScenario;
    static constexpr std::array<Act, 20> kActs{
        &C::open,          &C::host_item, &C::send,      &C::read,      &C::end,
        &C::host_terminal, &C::dispose,   &C::settle,    &C::stray,     &C::ping,
        &C::open,          &C::open,      &C::host_item, &C::host_item, &C::host_item,
        &C::send,          &C::send,      &C::read,      &C::settle,    &C::lose_socket};
    (this->*action.pick(kActs))(action);
  }

  // Reads every stream, which shows what the client has lost or kept.
  std::string finish() {
    accept();
    for (std::size_t i = 0; i < streams_.size(); ++i) start_reader(i);
    if (socket_ == Socket::open) lines_.add(R"(use sync("last"))");
    return lines_.take();
  }

 private:
  enum class Socket : std::uint8_t { held, open, lost };

  struct Stream {
    bool has_id = false;
    bool is_read = false;
    bool is_disposed = false;
  };

  std::size_t some_stream(Choices& action) const { return pick_recent(action, streams_.size()); }
  void command(std::string_view op, std::size_t stream) {
    lines_.add(R"(! $do("{}", "s{}"))", op, stream);
  }

  void add_stream() {
    streams_.emplace_back();
    command("open", streams_.size() - 1);
    if (socket_ == Socket::open) learn_id(streams_.size() - 1);
  }

  void learn_id(std::size_t stream) {
    lines_.add(R"(> $opened(?id{0}, "s{0}"))", stream);
    streams_[stream].has_id = true;
  }

  // True if the host can send.
  bool accept() {
    if (socket_ != Socket::held) return socket_ == Socket::open;
    socket_ = Socket::open;
    lines_.add("< accept");
    for (std::size_t i = 0; i < streams_.size(); ++i) {
      if (!streams_[i].is_disposed) learn_id(i);
    }
    return true;
  }

  void start_reader(std::size_t stream) {
    if (!std::exchange(streams_[stream].is_read, true)) command("read", stream);
  }

  void open(Choices& action) {
    add_stream();
    if (!action.one_in(3)) start_reader(streams_.size() - 1);
  }

  void read(Choices& action) { start_reader(some_stream(action)); }

  void send(Choices& action) {
    if (!has_uplink_) return;
    const std::size_t stream = some_stream(action);
    const std::uint64_t kind = action.below(8);
    if (kind == 7) return command("send", stream);
    Value value = random_item(action);
    if (kind == 6) {
      constexpr double kInfinity = std::numeric_limits<double>::infinity();
      Choices wide = Choices::from_seed(action.bits(16));
      generators::random_part(wide, value) =
          action.among({-0.0, kInfinity, -kInfinity, std::numeric_limits<double>::quiet_NaN()});
    }
    lines_.add(R"(! $send("s{}", {}))", stream, to_json(value));
  }

  void end(Choices& action) {
    if (has_uplink_) command("end", some_stream(action));
  }

  void dispose(Choices& action) {
    const std::size_t stream = some_stream(action);
    // A client whose only stream is gone may give up the socket that it is still waiting for.
    if (stream == 0) accept();
    streams_[stream].is_disposed = true;
    command("dispose", stream);
  }

  void host_item(Choices& action) {
    const std::size_t stream = some_stream(action);
    if (!accept() || !streams_[stream].has_id) return;
    if (action.one_in(8)) return lines_.add("< $blank($id{})", stream);
    lines_.add("< $item($id{}, {})", stream, to_json(random_item(action)));
  }

  void host_terminal(Choices& action) {
    const std::size_t stream = some_stream(action);
    if (!accept() || !streams_[stream].has_id) return;
    if (!action.one_in(2)) return lines_.add("< $end($id{})", stream);
    const char* code = action.among({"demo/failed", "gateway/cancelled", "gateway/protocol", ""});
    lines_.add(R"(< $error($id{}, "{}", {{"n":{}}}))", stream, code, to_json(random_item(action)));
  }

  void stray(Choices& action) {
    if (!accept()) return;
    Choices wide = Choices::from_seed(action.bits(32));
    Value frame = generators::random_mux_frame(wide, Side::server);
    // No client would choose this id, so the frame cannot race with an open.
    frame.set("streamId", "stray " + frame["streamId"].text());
    lines_.add("< {}", to_json(frame));
  }

  void ping(Choices& action) {
    if (accept()) lines_.add(R"(< ping {{"repeat":{},"of":"70"}})", action.below(126));
  }

  void settle(Choices& /*action*/) { lines_.add("settle"); }

  // Little can follow it, so most of these do nothing.
  void lose_socket(Choices& action) {
    if (action.below(4) != 0 || !accept()) return;
    socket_ = Socket::lost;
    if (action.one_in(2)) return lines_.add("< {}", random_fatal_message(action, Side::server));
    lines_.add("< close {}", action.among({1000, 1006, 1001, 1008, 1011}));
  }

  Lines lines_;
  bool has_uplink_;
  Socket socket_ = Socket::held;
  std::vector<Stream> streams_;
};

}  // namespace

std::string write_scenario(Plan& plan) {
  ClientScenario scenario(plan);
  for (Choices& action : plan.actions) scenario.act(action);
  return scenario.finish();
}

}  // namespace wireproof::scenarios::mux_client

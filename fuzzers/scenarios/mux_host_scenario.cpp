// Wireproof as a restless mux client. It only sends and settles: the monitor knows the fixture, and
// says what the host may answer and what it owes.
#include <algorithm>
#include <array>
#include <vector>

#include "fuzzers/generators/json_spelling.h"
#include "fuzzers/generators/values.h"
#include "fuzzers/scenarios/mux_lines.h"
#include "harness/core/json.h"
#include "harness/core/text.h"
#include "harness/mux/frame.h"
#include "harness/script/script.h"

namespace wireproof::scenarios::mux_host {
namespace {

using generators::Choices;
using namespace mux_lines;

constexpr std::size_t kMostSockets = 40;
constexpr std::size_t kMostPaddingBytes = 4U << 20U;

class HostScenario {
 public:
  explicit HostScenario(Plan& plan)
      : lines_(start_lines(plan.setup, "mux.host.sequence")), has_uplink_(plan.offers("uplink")) {
    if (plan.offers(mux::kStreamInboxBytes.name)) {
      inbox_bytes_ = 400 + plan.setup.size(5000);
      if (plan.setup.one_in(4)) inbox_bytes_ = plan.setup.between(30, 200);
      lines_.add("limit {} {}", mux::kStreamInboxBytes.name, inbox_bytes_);
    }
  }

  void act(Choices& action) {
    using Act = void (HostScenario::*)(Choices&);
    using H = HostScenario;
    static constexpr std::array<Act, 24> kActs{
        &H::open,      &H::item,          &H::settle, &H::end,        &H::cancel,
        &H::open_gate, &H::fill,          &H::reuse,  &H::stray,      &H::undispatchable,
        &H::ping,      &H::switch_socket, &H::open,   &H::open,       &H::open,
        &H::item,      &H::item,          &H::item,   &H::fill,       &H::settle,
        &H::open_gate, &H::settle,        &H::item,   &H::lose_socket};
    (this->*action.pick(kActs))(action);
  }

  // Lets every method run to its end, which shows what the host has lost or kept.
  std::string finish() {
    lines_.add("settle");
    for (const Stream& stream : streams_) {
      if (has_uplink_) send(stream.socket, mux::make_frame("end", stream.id));
    }
    for (std::string& gate : gates_) run_helper("open", gate);
    return lines_.take();
  }

 private:
  struct Stream {
    std::string socket;
    std::string id;
    std::string last_gate{};  // of its `finally`, if it has one
    std::size_t sent_bytes = 0;
    bool ends_by_itself = true;
  };

  const std::string& socket() const { return sockets_.at(current_); }
  std::string new_name(std::string_view prefix) { return fmt::format("{}{}", prefix, names_++); }

  void send(const std::string& socket, const Value& frame) {
    lines_.add("{}> {}", socket, to_json(frame));
  }

  // In any spelling, whole or in two fragments. Gives the size of the message.
  std::size_t send_somehow(const std::string& socket, const Value& frame, Choices& action) {
    const std::uint64_t manner = action.below(8);
    if (manner < 6) {
      send(socket, frame);
      return to_json(frame, JsonStyle::plain).size();
    }
    Choices wide = Choices::from_seed(action.bits(16));
    const std::string text = generators::spell_json(wide, frame);
    const std::size_t cut = manner == 7 ? wide.below(text.size() + 1) : 0;
    if (manner == 7)
      lines_.add("{}> {}", socket, write_event({EventKind::fragment, text.substr(0, cut)}));
    if (manner == 7 && wide.one_in(2)) lines_.add("{}> ping", socket);
    lines_.add("{}> {}", socket, write_event(Event::data(text.substr(cut))));
    return text.size();
  }

  static Value open_frame(std::string_view id, std::string_view endpoint, Value args) {
    Value frame = mux::make_frame("open", id);
    frame.set("endpoint", endpoint);
    frame.set("payload", Value::map({{"args", std::move(args)}}));
    return frame;
  }

  void run_helper(std::string_view step, const std::string& gate) {
    lines_.add(R"({}> $run("{}", [["{}","{}"]]))", socket(), new_name("h"), step, gate);
  }

  Value random_step(Choices& action) {
    const std::uint64_t kind = action.below(12);
    if (kind == 0) return Value::array({"yield", random_item(action)});
    if (kind == 1) return Value::array({"yield"});
    if (kind == 2) return Value::array({"throw"});
    if (kind == 3)
      return Value::array({"fail", "fixture/failed", Value::map({{"n", action.below(4)}})});
    if (kind < 7 || !has_uplink_) return Value::array({"wait", action.pick(gates_)});
    return Value::array({kind == 7 ? "release" : (kind < 10 ? "read" : "echo")});
  }

  void start(Stream stream, Choices& action) {
    const std::string_view endpoint =
        action.among({"fixture/run", "fixture/run", "fixture/late", "fixture/text"});
    Value args;
    if (endpoint == "fixture/late") args.set("gate", action.pick(gates_));
    Value::Array steps;
    stream.last_gate = action.one_in(2) ? new_name("f") : "";
    if (!stream.last_gate.empty()) {
      steps = {Value::array({"finally", stream.last_gate}), Value::array({"yield", "up"})};
    }
    for (std::uint64_t count = action.below(6); count > 0; --count)
      steps.push_back(random_step(action));
    stream.ends_by_itself =
        args.is_null() && std::ranges::none_of(steps, [](const Value& step) {
          return step.at(0) == "wait" || step.at(0) == "read" || step.at(0) == "echo";
        });
    args.set("steps", std::move(steps));
    send_somehow(stream.socket, open_frame(stream.id, endpoint, std::move(args)), action);
    streams_.push_back(std::move(stream));
  }

  void open(Choices& action) {
    Choices wide = Choices::from_seed(action.below(256));
    start({socket(), new_name(action.one_in(4) ? generators::random_name(wide) + " " : "s")},
          action);
  }

  Stream& some_stream(Choices& action) {
    if (streams_.empty()) {
      streams_.push_back({.socket = socket(), .id = new_name("s"), .ends_by_itself = false});
      lines_.add(R"({}> $run("{}", [["wait","{}"],["echo"]]))", socket(), streams_[0].id,
                 gates_[0]);
    }
    return streams_[pick_recent(action, streams_.size())];
  }

  void item(Choices& action) {
    if (!has_uplink_) return;
    Stream& stream = some_stream(action);
    const mux::ItemValue value = action.one_in(8) ? mux::ItemValue() : random_item(action);
    stream.sent_bytes += send_somehow(stream.socket, mux::make_item(stream.id, value), action);
  }

  // An item that brings the inbox to about its limit, or to anywhere below.
  void fill(Choices& action) {
    if (!has_uplink_ || padding_bytes_ > kMostPaddingBytes) return;
    Stream& stream = some_stream(action);
    const std::size_t room = inbox_bytes_ - stream.sent_bytes % inbox_bytes_;
    const std::size_t anywhere = action.below(inbox_bytes_);
    const auto size =
        action.among({room, room + 1, room - 1, inbox_bytes_, inbox_bytes_ + 1, anywhere});
    const std::string empty = to_json(mux::make_item(stream.id, ""), JsonStyle::plain);
    const std::size_t padding = size - std::min(size, empty.size());
    const auto filler = action.among<std::string_view>({"a", "é", "€", "😀", "\\u0061"});
    lines_.add(
        R"({}> raw [{{"text":{}}},{{"repeat":{},"of":"{}"}},"227d",{{"repeat":{},"of":"20"}}])",
        stream.socket, to_json(empty.substr(0, empty.size() - 2)), padding / filler.size(),
        to_hex(filler), padding % filler.size());
    stream.sent_bytes += empty.size() + padding;
    padding_bytes_ += padding;
  }

  void end(Choices& action) {
    if (!has_uplink_) return;
    const Stream& stream = some_stream(action);
    send_somehow(stream.socket, mux::make_frame("end", stream.id), action);
  }

  void cancel(Choices& action) {
    Stream& stream = some_stream(action);
    stream.ends_by_itself = false;
    send_somehow(stream.socket, mux::make_frame("cancel", stream.id), action);
    if (!stream.last_gate.empty()) run_helper("wait", stream.last_gate);
  }

  void open_gate(Choices& action) {
    run_helper("open", std::exchange(action.pick(gates_), new_name("g")));
  }

  void reuse(Choices& action) {
    const auto over = std::ranges::find_if(streams_, &Stream::ends_by_itself);
    if (over == streams_.end()) return;
    Stream again{over->socket, over->id};
    streams_.erase(over);
    lines_.add("settle");
    start(std::move(again), action);
  }

  // A frame for an id that this socket does not have: another socket's, or that of the next open.
  void stray(Choices& action) {
    const Stream& stream = some_stream(action);
    const std::string id = stream.socket == socket() ? fmt::format("s{}", names_) : stream.id;
    const std::string_view type = has_uplink_ ? action.among({"cancel", "end", "item"}) : "cancel";
    send(socket(), mux::make_frame(type, id));
  }

  void undispatchable(Choices& action) {
    Value frame =
        open_frame(new_name("s"),
                   action.among({"fixture/absent", "fixture/unary", "fixture/late", "fixture",
                                 "fixture/run/"}),
                   action.one_in(2) ? Value::map({{"steps", Value::array()}}) : Value::map());
    if (action.one_in(4)) frame.set("payload", Value::array({random_item(action)}));
    send_somehow(socket(), frame, action);
  }

  void ping(Choices& action) {
    lines_.add(R"({}> ping {{"repeat":{},"of":"70"}})", socket(), action.below(126));
  }

  void settle(Choices& /*action*/) { lines_.add("settle"); }

  void switch_socket(Choices& action) {
    current_ = (current_ + 1 + action.below(2)) % sockets_.size();
  }

  void lose_socket(Choices& action) {
    if (++lost_sockets_ > kMostSockets) return;
    const std::uint64_t manner = action.below(4);
    const Stream victim = some_stream(action);
    if (manner == 0)
      lines_.add("{}> close {}", victim.socket, action.among({1000, 1006, 1001, 4000}));
    if (manner == 1)
      send(victim.socket,
           open_frame(victim.id, "fixture/run", Value::map({{"steps", Value::array()}})));
    if (manner > 1) lines_.add("{}> {}", victim.socket, random_fatal_message(action, Side::client));
    std::ranges::replace(sockets_, victim.socket, new_name("c"));
    std::erase_if(streams_, [&](const Stream& stream) { return stream.socket == victim.socket; });
    if (!victim.last_gate.empty()) run_helper("wait", victim.last_gate);
  }

  Lines lines_;
  bool has_uplink_;
  std::size_t inbox_bytes_ = mux::kStreamInboxBytes.standard;
  std::array<std::string, 3> sockets_{"", "b", "c"};
  std::size_t current_ = 0;
  std::array<std::string, 3> gates_{"x", "y", "z"};  // all closed
  std::vector<Stream> streams_;                      // on open sockets, live or not
  std::size_t names_ = 0;
  std::size_t lost_sockets_ = 0;
  std::size_t padding_bytes_ = 0;
};

}  // namespace

std::string write_scenario(Plan& plan) {
  HostScenario scenario(plan);
  for (Choices& action : plan.actions) scenario.act(action);
  return scenario.finish();
}

}  // namespace wireproof::scenarios::mux_host

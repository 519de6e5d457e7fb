#include "tests/proofs/tamper.h"

#include <deque>

#include "harness/core/wire_reader.h"

namespace wireproof::proofs {
namespace {

class TamperedEndpoint final : public Endpoint, private Outbox, private Tap {
 public:
  TamperedEndpoint(const Role& role, Hooks hooks, Value start, Outbox& world)
      : role_(role),
        hooks_(std::move(hooks)),
        world_(world),
        reader_(*role.protocol, start["limits"], [this](Observation&& seen) {
          hooks_.inbound(*this, seen.connection,
                         {seen.kind, Bytes(seen.bytes), seen.code, std::move(seen.value)});
        }) {
    if (hooks_.start) hooks_.start(start);
    reference_ = role.make_reference(start, *this);
  }

  void on_event(ConnectionId connection, const Event& event) override {
    if (hooks_.inbound) {
      reader_.read(connection, opposite(role_.side), event);
    } else if (hooks_.raw_inbound) {
      hooks_.raw_inbound(*this, connection, event);
    } else {
      to_reference(connection, event);
    }
  }

  void on_timer(TimerId timer) override {
    const std::function<void()> action = timers_.at(timer);
    action();
  }

  void on_command(const Value& value) override {
    if (hooks_.command) return hooks_.command(*this, value);
    command(value);
  }

 private:
  void send(ConnectionId connection, Event event) override {
    if (!hooks_.outbound) return world_.send(connection, std::move(event));
    if (event.kind != EventKind::data) return hooks_.outbound(*this, connection, std::move(event));
    const Layer& layer = role_.protocol->messages_from(role_.side);
    for (Value& value :
         decode_all(layer, event.bytes, highest_limits(layer)).value_or(Value::Array())) {
      hooks_.outbound(*this, connection, message(std::move(value)));
    }
  }

  ConnectionId connect() override { return world_.connect(); }

  void set_timer(TimerId timer, std::chrono::milliseconds delay) override {
    after(delay, [this, timer] {
      if (!hooks_.timer || hooks_.timer(*this, timer))
        enter([this, timer] { reference_->on_timer(timer); });
    });
  }

  // Both the reference's outbox and a hook report through here.
  void report(Value event) override {
    if (!hooks_.report || in_report_hook_) return world_.report(std::move(event));
    in_report_hook_ = true;
    hooks_.report(*this, std::move(event));
    in_report_hook_ = false;
  }

  void to_reference(ConnectionId connection, Event event) override {
    event = on_the_wire(opposite(role_.side), std::move(event));
    enter(
        [this, connection, event = std::move(event)] { reference_->on_event(connection, event); });
  }

  void to_peer(ConnectionId connection, Event event) override {
    world_.send(connection, on_the_wire(role_.side, std::move(event)));
  }

  void command(Value value) override {
    enter([this, value = std::move(value)] { reference_->on_command(value); });
  }

  void after(std::chrono::milliseconds delay, std::function<void()> action) override {
    world_.set_timer(timers_.size(), delay);
    timers_.push_back(std::move(action));
  }

  Event on_the_wire(Side from, Event event) const {
    const Layer& layer = role_.protocol->messages_from(from);
    // An empty frame stands in for whatever was wrong with a stream.
    if (event.kind == EventKind::invalid)
      return Event::data(layer.is_stream() ? layer.frame("") : event.bytes);
    if (event.kind != EventKind::message) return event;
    const bool is_unchanged =
        !event.bytes.empty() && layer.decode(event.bytes, highest_limits(layer)) == event.value;
    return Event::data(is_unchanged ? layer.frame(event.bytes)
                                    : layer.encode_unchecked(event.value));
  }

  // The reference must not be entered again from a hook that it is calling.
  void enter(std::function<void()> call) {
    calls_.push_back(std::move(call));
    if (calls_.size() > 1) return;
    for (; !calls_.empty(); calls_.pop_front()) calls_.front()();
  }

  const Role& role_;
  Hooks hooks_;
  Outbox& world_;
  WireReader reader_;
  std::deque<std::function<void()>> calls_;
  std::deque<std::function<void()>> timers_;
  bool in_report_hook_ = false;
  std::unique_ptr<Endpoint> reference_;
};

}  // namespace

EndpointFactory tampered(std::string role, Hooks hooks) {
  return [role = std::move(role), hooks = std::move(hooks)](const Value& start, Outbox& outbox) {
    return std::make_unique<TamperedEndpoint>(find_role(role), hooks, start, outbox);
  };
}

}  // namespace wireproof::proofs

#include "harness/pi/server/fixture.h"

#include "harness/pi/server/gates.h"
#include "harness/pi/server/server.h"
#include "harness/pi/server/service_call.h"
#include "harness/pi/server/topics.h"

namespace wireproof::pi {
namespace {

Outcome no_such_member() {
  return Outcome::refusal("service_member_not_found", "There is no such member");
}

bool is_count(const Value& value, std::int64_t most) {
  return value.is_integer() && value.integer() >= 0 && value.integer() <= most;
}

class Fixture final : public Endpoint, private Application {
 public:
  Fixture(const Value& start, Outbox& outbox) : server_(start, outbox, *this, tasks_) {}

  void on_event(ConnectionId id, const Event& event) override { server_.on_event(id, event); }
  void on_timer(TimerId timer) override { server_.on_timer(timer); }
  void on_command(const Value& command) override { server_.on_command(command); }

 private:
  struct Waiter {
    std::string gate;
    Gates::Ticket ticket = 0;
    Task give_up;  // empty if the call ignores an abort
  };

  void invoke(const Invocation& invocation) override {
    const std::string& service = invocation.body["serviceId"].text();
    const std::string& member = invocation.body["member"].text();
    if (service == "fixture" && (member == "wait" || member == "hold")) {
      wait(invocation.call, invocation.body["args"].at(0).text(), member == "wait");
    } else if (service == "fixture") {
      server_.finish(invocation.call, answer(member, invocation.body["args"], invocation.scope));
    } else if (service == "pi.session-management" && invocation.scope.attachment == kServerTarget) {
      manage(invocation, member);
    } else if (const std::string id = subscribed_id(invocation.body); !id.empty()) {
      subscribe(invocation, id);
    } else if (const std::string old = unsubscribed_id(invocation.body); !old.empty()) {
      topics_.drop(invocation.scope, old);
      server_.finish(invocation.call, {});
    } else {
      server_.finish(invocation.call, no_such_member());
    }
  }

  Outcome answer(const std::string& member, const Value& args, const Scope& scope) {
    const Value& first = args.at(0);
    if (member == "echo") return args.items().empty() ? Outcome{} : Outcome::of(first);
    if (member == "peek") return Outcome::of(gates_.is_open(first.text()));
    if (member == "where") {
      return Outcome::of(scope.attachment == kServerTarget ? Value() : Value(scope.session));
    }
    if (member == "fill" && is_count(first, most_fill())) {
      return Outcome::of(std::string(static_cast<std::size_t>(first.integer()), 'x'));
    }
    if (member == "fail") {
      return first.text().empty() ? Outcome::fault("wireproof-secret")
                                  : Outcome::refusal(first.text(), "Asked to fail");
    }
    if (member == "open") {
      open(first.text());
    } else if (member == "publish" && is_count(args.at(1), most_updates())) {
      topics_.publish(first.text(), args.at(1).integer(),
                      std::bind_front(&Server::publish, &server_));
    } else {
      return no_such_member();
    }
    return {};
  }

  void open(const std::string& gate) {
    gates_.open(gate);
    if (gate.starts_with("end:")) server_.router().release_session(gate.substr(4), [] {});
  }

  void pass(CallId call, const std::string& gate, Task then, Task give_up) {
    gates_.open("started:" + gate);
    const Gates::Ticket ticket = gates_.await(gate, [this, call, then = std::move(then)] {
      waiters_.erase(call);
      then();
    });
    waiters_.emplace(call, Waiter{gate, ticket, std::move(give_up)});
  }

  void abort(CallId call) override {
    const auto found = waiters_.find(call);
    if (found == waiters_.end() || gates_.is_open(found->second.gate)) return;
    gates_.open("aborted:" + found->second.gate);
    if (!found->second.give_up) return;
    const Waiter waiter = std::move(waiters_.extract(found).mapped());
    gates_.leave(waiter.gate, waiter.ticket);
    waiter.give_up();
    server_.finish(call, Outcome::fault("aborted"));
  }

  void wait(CallId call, const std::string& gate, bool abortable) {
    pass(
        call, gate, [this, call, gate] { server_.finish(call, Outcome::of(gate)); },
        abortable ? Task([] {}) : Task());
  }

  void manage(const Invocation& invocation, const std::string& member) {
    const std::string& session = invocation.body["args"].at(0).text();
    const Router::Done done = std::bind_front(&Server::finish, &server_, invocation.call);
    if (member == "attach" && !session.empty()) {
      server_.router().attach(invocation.scope.connection, session, done);
    } else if (member == "detach") {
      server_.router().detach(invocation.scope.connection, done);
    } else if (member == "release") {
      server_.router().release_session(session, [done] { done({}); });
    } else if (member == "remove") {
      server_.router().release_session(session, [this, session, done] {
        open("end:" + session);
        done({});
      });
    } else {
      done(no_such_member());
    }
  }

  void subscribe(const Invocation& invocation, const std::string& id) {
    const CallId call = invocation.call;
    const Value& args = invocation.body["args"];
    const std::string& topic = args.at(1).text();
    if (topic.starts_with("missing")) {
      return server_.finish(call, Outcome::refusal("service_not_found", "There is no such topic"));
    }
    topics_.add(invocation.scope, id, topic);
    const Task ready = [this, call, snapshot = Topics::snapshot(topic, args.at(2).text())] {
      server_.finish(call, Outcome::of(snapshot));
    };
    if (!topic.starts_with("slow")) return ready();
    pass(call, "ready:" + topic, ready,
         [this, scope = invocation.scope, id] { topics_.drop(scope, id); });
  }

  bool has_session(const std::string& session) override {
    return !session.starts_with("missing") && !gates_.is_open("end:" + session);
  }

  std::optional<Outcome> acquire(const std::string& session, Task ready) override {
    if (session.starts_with("broken")) return Outcome::fault("wireproof-secret");
    if (session.starts_with("slow")) {
      gates_.open("started:ready:" + session);
      gates_.await("ready:" + session, std::move(ready));
    } else {
      tasks_.post(std::move(ready));
    }
    return std::nullopt;
  }

  void release(const Scope& scope) override {
    topics_.drop_all(scope);
    if (scope.attachment != kServerTarget) gates_.open("released:" + scope.session);
  }

  TaskQueue tasks_;
  Gates gates_{tasks_};
  Topics topics_;
  std::unordered_map<CallId, Waiter> waiters_;
  Server server_;
};

}  // namespace

std::unique_ptr<Endpoint> make_reference_server(const Value& start, Outbox& outbox) {
  return std::make_unique<Fixture>(start, outbox);
}

}  // namespace wireproof::pi

#include <fmt/core.h>

#include <set>

#include "harness/pi/replay/names.h"
#include "harness/pi/replay/replay.h"
#include "harness/pi/server/service_call.h"

namespace wireproof::pi {
namespace {

// A call's name in the script is that of the variable which holds its id.
class ClientReplayer final : public Replayer {
 public:
  std::string_view rule() const override { return "pi.client.request-id"; }

  void rewrite(const Observation& seen, ReplayLines& lines) override {
    if (seen.kind == EventKind::close) {
      if (has_failed_ || !has_dialled_) return;
      seen.from == Side::server ? lines.keep() : lines.command(Value::map({{"op", "disconnect"}}));
      lines.report(ReplayLines::term("$disconnected"));
    } else if (seen.from == Side::server) {
      from_server(seen.value, lines);
    } else if (seen.value["type"].text() == "hello") {
      has_dialled_ = true;
      lines.command(Value::map({{"op", "connect"}}));
      lines.keep();
    } else if (!is_greeted_) {
      // Not every client can call before it is connected.
      pipelined_.push_back(seen.value);
    } else {
      from_client(seen.value, lines);
    }
  }

  void provoke(const Observation& fault, ReplayLines& lines) override {
    if (!has_dialled_) {
      lines.command(ReplayLines::term("$connect"));
      return lines.message(Side::client, ReplayLines::term("$hello"));
    }
    if (!is_greeted_ || has_failed_) return;
    const std::string& type = fault.value["type"].text();
    if (type == "request") {
      from_client(fault.value, lines);
    } else if (type == "cancel" && reports_due_.contains(fault.value["id"].text())) {
      lines.command(Value::map({{"op", "abort"}, {"name", calls_.name_of(fault.value["id"])}}));
    }
    lines.command(ReplayLines::term(R"($call("roundtrip"))"));
    lines.message(Side::client, ReplayLines::term(R"($request(_, _, $method("roundtrip", _)))"));
  }

 private:
  void from_client(Value message, ReplayLines& lines) {
    if (has_failed_) return;
    const Value id = message["id"];
    message.set("target", server_.in(message["target"]));
    if (message["type"].text() == "cancel") {
      // A cancel that crossed its response cannot be had again.
      if (reports_due_.erase(id.text()) == 0) return;
      lines.command(Value::map({{"op", "abort"}, {"name", calls_.name_of(id)}}));
      message.set("id", calls_.use(id));
    } else {
      message.set("id", calls_.capture(id));
      lines.command(command_for(calls_.name_of(id), id.text(), message));
    }
    lines.message(Side::client, message);
  }

  // Also puts a capture or a variable in place of the subscription's id in the request.
  Value command_for(const std::string& name, const std::string& id, Value& request) {
    Value call = request["call"];
    Value command = Value::map({{"op", "call"}, {"name", name}, {"target", request["target"]}});
    Value arguments = call["args"];
    if (const auto ended = subscribers_.extract(unsubscribed_id(call));
        !ended.empty() && granted_.contains(ended.mapped())) {
      command = Value::map({{"op", "unsubscribe"}, {"name", ended.mapped()}});
      call.set("args", Value::array({subscriptions_.use(arguments.at(0))}));
    } else if (const std::string subscription = subscribed_id(call); !subscription.empty()) {
      command.set("op", "subscribe");
      command.set("service", arguments.at(1));
      command.set("mode", arguments.at(2));
      subscribers_[subscription] = name;
      arguments.edit_items()[0] = subscriptions_.capture(subscription);
      call.set("args", std::move(arguments));
    } else {
      command.set("value", call);
    }
    if (command["op"].text() != "unsubscribe") reports_due_.insert(id);
    request.set("call", std::move(call));
    return command;
  }

  void from_server(Value message, ReplayLines& lines) {
    const std::string type = message["type"].text();
    const Value id = message["id"];
    if (type == "hello") message = server_.learn(message);
    if (type == "response") message.set("id", calls_.use(id));
    if (type == "attachment") message.set("attachment", server_.in(message["attachment"]));
    if (type == "service_update")
      message.set("subscriptionId", subscriptions_.use(message["subscriptionId"]));
    lines.message(Side::server, message);
    has_failed_ |= type == "hello_error";
    if (type == "hello" && !std::exchange(is_greeted_, true) && !has_failed_) {
      lines.report(ReplayLines::term("$connected"));
      for (Value& early : pipelined_) from_client(std::move(early), lines);
    } else if (type == "response" && reports_due_.erase(id.text()) != 0 && !has_failed_) {
      // The monitor checks what the event holds.
      lines.report(ReplayLines::term(fmt::format("$ended(\"{}\")", calls_.name_of(id))));
      if (message["ok"].is_true()) granted_.insert(calls_.name_of(id));
    }
  }

  bool has_dialled_ = false;
  bool is_greeted_ = false;
  bool has_failed_ = false;
  Value::Array pipelined_;
  ServerName server_;
  IdNames calls_{"call"};
  IdNames subscriptions_{"subscription"};
  std::set<std::string> reports_due_;               // recorded request ids
  std::map<std::string, std::string> subscribers_;  // names, by recorded subscription id
  std::set<std::string> granted_;                   // names
};

}  // namespace

std::unique_ptr<Replayer> make_client_replayer() { return std::make_unique<ClientReplayer>(); }

}  // namespace wireproof::pi

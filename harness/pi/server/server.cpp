#include "harness/pi/server/server.h"

#include "harness/pi/envelope.h"

namespace wireproof::pi {

Server::Server(const Value& start, Outbox& outbox, Application& application, TaskQueue& tasks)
    : outbox_(outbox),
      application_(application),
      tasks_(tasks),
      router_(application, tasks,
              [this](ConnectionId id, const Scope* route) { announce(id, route); }),
      server_id_(start["serverId"].text()),
      max_frame_length_(kMaxFrameLength.in(start["limits"])),
      max_pending_bytes_(kMaxPendingBytes.in(start["limits"])),
      handshake_timeout_(kHandshakeTimeout.in(start["limits"])) {
  if (!is_server_id(server_id_)) throw Error("serverId must be a lower-case UUID of version 4");
}

void Server::on_event(ConnectionId id, const Event& event) {
  if (event.kind == EventKind::open) {
    accept(id);
  } else if (event.kind == EventKind::close) {
    close(id);
  } else if (Connection* connection = find_open(id); connection && event.kind == EventKind::data) {
    receive(id, *connection, event.bytes);
  }
  tasks_.run();
}

// A connection's only timer has the connection's number.
void Server::on_timer(TimerId timer) {
  const Connection* connection = find_open(timer);
  if (connection && !connection->greeted) fail(timer, "invalid_request", "No hello came in time");
  tasks_.run();
}

void Server::on_command(const Value& command) {
  if (command["op"].text() != "stop") throw Error("a pi server has no command but stop");
  stopped_ = true;
  for (const auto& [id, connection] : connections_) close(id);
  tasks_.run();
}

Server::Connection* Server::find_open(ConnectionId id) {
  const auto found = connections_.find(id);
  return found != connections_.end() && found->second.open ? &found->second : nullptr;
}

void Server::accept(ConnectionId id) {
  outbox_.send(id, {.kind = EventKind::accept});
  if (stopped_) return outbox_.send(id, Event::close());
  connections_.try_emplace(id, max_frame_length_);
  outbox_.set_timer(id, handshake_timeout_);
}

void Server::receive(ConnectionId id, Connection& connection, std::string_view bytes) {
  const auto fault =
      connection.frames.push(bytes, [&](std::string_view payload) -> std::optional<Fault> {
        if (!connection.open) return std::nullopt;
        Result<Value> message = decode_message(Side::client, payload, max_frame_length_);
        if (!message) return message.error();
        dispatch(id, connection, std::move(*message));
        return std::nullopt;
      });
  if (fault) fail(id, "invalid_request", fault->message);
}

void Server::dispatch(ConnectionId id, Connection& connection, Value message) {
  const std::string& type = message["type"].text();
  if ((type == "hello") == connection.greeted) {
    fail(id, "invalid_request", "The first message, and only that, is hello");
  } else if (type == "request") {
    on_request(id, connection, std::move(message));
  } else if (type == "cancel") {
    on_cancel(connection, message);
  } else if (message["version"].integer() != kProtocolVersion) {
    fail(id, "version", "This server speaks version 8");
  } else {
    connection.greeted = true;
    send(id,
         Value::map({{"type", "hello"}, {"version", kProtocolVersion}, {"serverId", server_id_}}));
  }
}

void Server::send(ConnectionId id, const Value& message) {
  if (!find_open(id)) return;
  Result<Bytes> frame = encode_message(Side::server, message, max_frame_length_);
  if (!frame || frame->size() > max_pending_bytes_) return close(id);
  outbox_.send(id, Event::data(std::move(*frame)));
}

void Server::announce(ConnectionId id, const Scope* route) {
  Connection* connection = find_open(id);
  if (!connection) return;
  // Whatever was subscribed through a route ended with it.
  std::erase_if(connection->subscriptions,
                [](const auto& entry) { return entry.second.attachment != kServerTarget; });
  Value attachment;
  if (route) {
    attachment = Value::map({{"serverId", server_id_},
                             {"sessionId", route->session},
                             {"attachmentId", Router::wire_id(route->attachment)}});
  }
  send(id, Value::map({{"type", "attachment"}, {"attachment", attachment}}));
}

void Server::fail(ConnectionId id, std::string_view code, std::string_view message) {
  const Value error = Value::map({{"code", code}, {"message", message}});
  send(id, Value::map({{"type", "hello_error"}, {"error", error}}));
  close(id);
}

void Server::close(ConnectionId id) {
  Connection* connection = find_open(id);
  if (!connection) return;
  connection->open = false;
  outbox_.send(id, Event::close());
  tasks_.post([this, id] {
    const auto closed = connections_.extract(id);
    for (const auto& [request, call] : closed.mapped().active) abort(call);
    router_.disconnect(id);
    application_.release({.connection = id});
  });
}

}  // namespace wireproof::pi

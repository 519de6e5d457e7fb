#include "harness/core/protocol.h"

#include "harness/pi/layers.h"
#include "harness/pi/monitor/monitor.h"
#include "harness/pi/server/fixture.h"

namespace wireproof::pi {
namespace {

std::optional<std::string> lane_by(const Value& message, std::string_view key) {
  if (!message[key].is_text()) return std::nullopt;
  return message["type"].text() + ' ' + message[key].text();
}

std::optional<std::string> lane_of(EventKind kind, const Value& value) {
  if (kind != EventKind::message) return std::nullopt;
  const std::string& type = value["type"].text();
  if (type == "hello" || type == "hello_error") return "handshake";
  if (type == "attachment") return type;
  if (type == "response") return lane_by(value, "id");
  if (type == "service_update") return lane_by(value, "subscriptionId");
  return std::nullopt;
}

Role server_role() {
  return {.name = "pi-server",
          .side = Side::server,
          .capabilities = {"maxFrameLength", "handshakeTimeoutMs"},
          .start_fields = Value::map({{"serverId", "00000000-0000-4000-8000-000000000001"}}),
          .make_reference = make_reference_server};
}

}  // namespace

Protocol describe_protocol() {
  const Layer* client_messages = &message_layer(Side::client);
  const Layer* server_messages = &message_layer(Side::server);
  return {.name = "pi",
          .transport = Transport::byte_stream,
          .layers = {&cbor_layer(), &frame_layer(), client_messages, server_messages},
          .client_messages = client_messages,
          .server_messages = server_messages,
          .roles = {server_role()},
          .make_monitor = make_wire_monitor,
          .lane_of = lane_of};
}

}  // namespace wireproof::pi

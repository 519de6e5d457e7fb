#include "harness/core/protocol.h"

#include "harness/pi/client/client.h"
#include "harness/pi/client/monitor.h"
#include "harness/pi/layers.h"
#include "harness/pi/replay/replay.h"
#include "harness/pi/server/fixture.h"

namespace wireproof::pi {
namespace {

constexpr std::string_view kServerId = "00000000-0000-4000-8000-000000000001";

std::optional<std::string> lane_by(const Value& message, std::string_view key) {
  if (!message[key].is_text()) return std::nullopt;
  return message["type"].text() + ' ' + message[key].text();
}

// A subscription's snapshot and updates keep their order, and no other events have any.
std::optional<std::string> lane_of_report(const Value& report) {
  const std::string& event = report["event"].text();
  if (event == "connected" || event == "disconnected" || event == "route") return event;
  if (event.empty() || !report["name"].is_text()) return std::nullopt;
  return (event == "unsubscribed" ? "end " : "call ") + report["name"].text();
}

std::optional<std::string> lane_of(EventKind kind, const Value& value) {
  if (kind == EventKind::report) return lane_of_report(value);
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
          .capabilities = {"maxFrameLength", "maxPendingBytes", "handshakeTimeoutMs"},
          .start_fields = Value::map({{"serverId", kServerId}}),
          .make_reference = make_reference_server,
          .make_replayer = make_server_replayer};
}

Role client_role() {
  return {.name = "pi-client",
          .side = Side::client,
          .capabilities = {"maxFrameLength", "maxPendingBytes"},
          .start_fields = Value::map({{"serverId", kServerId}}),
          .make_reference = make_reference_client,
          .make_replayer = make_client_replayer};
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
          .roles = {server_role(), client_role()},
          .make_monitor = make_monitor,
          .lane_of = lane_of};
}

}  // namespace wireproof::pi

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/endpoint.h"
#include "harness/core/layer.h"
#include "harness/core/monitor.h"
#include "harness/core/replay.h"

namespace wireproof {

struct Protocol;

// `start` holds the fields of the role's `start` request.
using EndpointFactory =
    std::function<std::unique_ptr<Endpoint>(const Value& start, Outbox& outbox)>;

struct Role {
  std::string_view name;
  Side side = Side::server;
  // The role's limits and other capabilities, all of which the reference has.
  std::vector<std::string_view> capabilities{};
  // Fields of the `start` request besides "url" and "limits".
  Value start_fields{};
  // Fields of the reference's reply to `start`. "headers" go with every WebSocket upgrade.
  Value reference_reply{};
  EndpointFactory make_reference{};
  std::function<std::unique_ptr<Replayer>()> make_replayer{};
  const Protocol* protocol = nullptr;  // filled in by the registry
};

enum class Transport : std::uint8_t { byte_stream, websocket };

// All that shared code knows of a protocol. The folder harness/NAME is a protocol when its
// protocol.cpp defines `Protocol wireproof::NAME::describe_protocol()`.
struct Protocol {
  std::string_view name;
  Transport transport = Transport::byte_stream;
  std::string_view websocket_path{};
  std::vector<const Layer*> layers{};
  const Layer* client_messages = nullptr;
  const Layer* server_messages = nullptr;
  std::vector<Role> roles{};
  std::function<std::unique_ptr<Monitor>(const MonitorConfig&)> make_monitor{};
  // Messages of one connection and one lane keep their order; likewise reports of one lane. It is
  // also asked of patterns, whose open parts are null: give no lane if the ones needed are missing.
  std::function<std::optional<std::string>(EventKind kind, const Value& value)> lane_of{};

  const Layer& messages_from(Side side) const {
    return *(side == Side::client ? client_messages : server_messages);
  }
};

std::span<const Protocol> protocols();

// Each throws an Error that lists the names there are.
const Protocol& find_protocol(std::string_view name);
const Layer& find_layer(std::string_view name);
const Role& find_role(std::string_view name);

const Role& role_on(const Protocol& protocol, Side side);

}  // namespace wireproof

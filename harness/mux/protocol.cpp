#include "harness/core/protocol.h"

#include "harness/mux/frame.h"
#include "harness/mux/monitor/monitor.h"
#include "harness/mux/reference/admission.h"
#include "harness/mux/reference/client.h"
#include "harness/mux/reference/host.h"
#include "harness/mux/replay/replay.h"

namespace wireproof::mux {
namespace {

std::optional<std::string> lane_of(EventKind kind, const Value& value) {
  const Value& stream = value[kind == EventKind::report ? "stream" : "streamId"];
  if (!stream.is_text()) return std::nullopt;
  if (kind != EventKind::report) return stream.text();
  // The outcome of a send has no order with what the reader gets.
  if (!value["event"].is_text()) return std::nullopt;
  return (value["event"].text() == "send" ? "send " : "read ") + stream.text();
}

}  // namespace

Protocol describe_protocol() {
  const Layer* client_frames = &frame_layer(Side::client);
  const Layer* host_frames = &frame_layer(Side::server);
  const Role host{
      .name = "mux-host",
      .side = Side::server,
      .capabilities = {"uplink", "admission", "dispose-peer", kStreamInboxBytes.name,
                       kHeartbeatMs.name},
      .reference_reply = Value::map({{"headers", Value::map({{"Cookie", kReferenceCookie}})}}),
      .make_reference = make_host,
      .make_replayer = make_host_replayer};
  const Role client{.name = "mux-client",
                    .side = Side::client,
                    .capabilities = {"uplink"},
                    .make_reference = make_client,
                    .make_replayer = make_client_replayer};
  return {.name = "mux",
          .transport = Transport::websocket,
          .websocket_path = kMuxPath,
          .layers = {client_frames, host_frames},
          .client_messages = client_frames,
          .server_messages = host_frames,
          .roles = {host, client},
          .make_monitor = make_monitor,
          .lane_of = lane_of};
}

}  // namespace wireproof::mux

#include "harness/core/protocol.h"

#include "harness/pi/layers.h"

namespace wireproof::pi {

Protocol describe_protocol() {
  const Layer* client_messages = &message_layer(Side::client);
  const Layer* server_messages = &message_layer(Side::server);
  return {.name = "pi",
          .transport = Transport::byte_stream,
          .layers = {&cbor_layer(), &frame_layer(), client_messages, server_messages},
          .client_messages = client_messages,
          .server_messages = server_messages};
}

}  // namespace wireproof::pi

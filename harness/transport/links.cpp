#include "harness/transport/links.h"

#include "harness/transport/websocket.h"

namespace wireproof {

std::shared_ptr<Link> connect_link(EventLoop& loop, const Protocol& protocol, const Url& url,
                                   const Value& headers) {
  std::shared_ptr<Link> bytes = connect_socket(loop, url);
  if (protocol.transport == Transport::byte_stream) return bytes;
  Url target = url;
  if (url.scheme != Url::Scheme::ws || url.path.size() <= 1) target.path = protocol.websocket_path;
  return websocket_client(loop, std::move(bytes), target, headers);
}

std::unique_ptr<Listener> listen_for_links(EventLoop& loop, const Protocol& protocol,
                                           const Url& url, Listener::Handler handler) {
  if (protocol.transport == Transport::websocket) {
    handler = [&loop, inner = std::move(handler)](std::shared_ptr<Link> bytes) {
      inner(websocket_server(loop, std::move(bytes)));
    };
  }
  return std::make_unique<Listener>(loop, url, std::move(handler));
}

}  // namespace wireproof

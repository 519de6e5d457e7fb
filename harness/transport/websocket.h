#pragma once

#include <memory>

#include "harness/transport/event_loop.h"
#include "harness/transport/link.h"
#include "harness/transport/url.h"

// WebSocket links, each on top of a byte-stream link that has not been started.
namespace wireproof {

// `headers` is a map that adds to or replaces the upgrade's headers; null removes one.
std::shared_ptr<Link> websocket_client(EventLoop& loop, std::shared_ptr<Link> bytes, const Url& url,
                                       const Value& headers);

// Gives `open` once the upgrade request has been read, then waits for `accept` or `refuse`.
std::shared_ptr<Link> websocket_server(EventLoop& loop, std::shared_ptr<Link> bytes);

}  // namespace wireproof

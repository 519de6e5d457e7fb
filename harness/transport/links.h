#pragma once

#include <memory>

#include "harness/core/protocol.h"
#include "harness/transport/socket.h"

// Links on whichever transport a protocol uses.
namespace wireproof {

std::shared_ptr<Link> connect_link(EventLoop& loop, const Protocol& protocol, const Url& url,
                                   const Value& headers = {});

std::unique_ptr<Listener> listen_for_links(EventLoop& loop, const Protocol& protocol,
                                           const Url& url, Listener::Handler handler);

}  // namespace wireproof

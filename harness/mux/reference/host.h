#pragma once

#include <memory>

#include "harness/core/endpoint.h"

namespace wireproof::mux {

// The reference for the mux-host role of docs/mux-roles.md.
std::unique_ptr<Endpoint> make_host(const Value& start, Outbox& outbox);

}  // namespace wireproof::mux

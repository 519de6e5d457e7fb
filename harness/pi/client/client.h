#pragma once

#include <memory>

#include "harness/core/endpoint.h"

namespace wireproof::pi {

// The reference client, with the commands and events of docs/pi-client.md.
std::unique_ptr<Endpoint> make_reference_client(const Value& start, Outbox& outbox);

}  // namespace wireproof::pi

#pragma once

#include <cstdint>
#include <memory>

#include "harness/core/endpoint.h"
#include "harness/core/notation.h"

namespace wireproof::pi {

// The most that the fixture's `fill` and `publish` take.
inline std::int64_t most_fill() { return static_cast<std::int64_t>(max_recipe_bytes / 4); }
inline std::int64_t most_updates() { return static_cast<std::int64_t>(max_recipe_parts / 200); }

// The reference server with the fixture of docs/pi-server.md behind it. Throws Error.
std::unique_ptr<Endpoint> make_reference_server(const Value& start, Outbox& outbox);

}  // namespace wireproof::pi

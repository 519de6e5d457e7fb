#pragma once

#include <cstdint>
#include <memory>

#include "harness/core/endpoint.h"

namespace wireproof::pi {

// The most that the fixture's `fill` and `publish` take.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::int64_t kMostFill = 128 << 10;
constexpr std::int64_t kMostUpdates = 1000;
#else
constexpr std::int64_t kMostFill = 32 << 20;
constexpr std::int64_t kMostUpdates = 100'000;
#endif

// The reference server with the fixture of docs/pi-server.md behind it. Throws Error.
std::unique_ptr<Endpoint> make_reference_server(const Value& start, Outbox& outbox);

}  // namespace wireproof::pi

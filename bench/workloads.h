#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/core/value.h"

namespace wireproof::bench {

// Valid messages from a client.
struct Workload {
  std::string name;
  Value::Array messages;
};

// Small requests, mixed text and small maps; then two that nothing was tuned to: what the suite's
// clients say to the reference server, and messages generated from the seed.
std::vector<Workload> pi_workloads(std::uint64_t seed);
// The calls of the same messages, as mux items.
Workload as_mux_items(const Workload& workload);

}  // namespace wireproof::bench

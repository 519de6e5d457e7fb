#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/workloads.h"
#include "harness/candidate/adapter.h"

namespace wireproof::bench {

struct Contender {
  std::string name;
  // Runs for a moment, and gives passes over the workload for each second of CPU time.
  std::function<double()> measure;
};

// Wireproof against the fastest of some peers.
struct Contest {
  std::string work;
  std::size_t bytes = 0;  // of one pass
  Contender ours;
  std::vector<Contender> peers;
};

// `node` runs peers.mjs.
std::vector<Contest> contests_on(const Workload& workload, Adapter& node);

}  // namespace wireproof::bench

// Prints how many times faster than the best peer Wireproof's codecs are. Usage: PROGRAM PEERS.MJS
// [WORK]
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bench/contenders.h"

namespace wireproof::bench {
namespace {

constexpr std::size_t kRounds = 5;

// Contenders take turns, so that a change in the machine's speed touches them all.
void run_contest(const Contest& contest, const std::string& workload) {
  struct Round {
    double ratio;
    double our_rate;
    std::string best_peer;
  };
  std::vector<Round> rounds;
  for (std::size_t i = 0; i <= kRounds; ++i) {
    const double our_rate = contest.ours.measure();
    std::pair<double, std::string> best;
    for (const Contender& peer : contest.peers)
      best = std::max(best, std::pair(peer.measure(), peer.name));
    const bool is_warm_up = i == 0;
    if (!is_warm_up) rounds.push_back({our_rate / best.first, our_rate, best.second});
  }
  std::ranges::sort(rounds, {}, &Round::ratio);
  const Round& median = rounds[kRounds / 2];
  fmt::print("{:<20} {:<15} {:>8.0f}  {:<10} {:>7.2f}x  {:.2f}-{:.2f}\n", contest.work, workload,
             median.our_rate * static_cast<double>(contest.bytes) / 1e6, median.best_peer,
             median.ratio, rounds.front().ratio, rounds.back().ratio);
  static_cast<void>(std::fflush(stdout));
}

void run_contests(const std::string& peers_script, std::string_view only_work) {
  const std::uint64_t seed = std::random_device()();
  EventLoop loop;
  Adapter node(loop, {{"node", peers_script}, std::chrono::seconds(60)});
  fmt::print("Seed {}; the median of {} rounds, in CPU time\n", seed, kRounds);
  fmt::print("{:<20} {:<15} {:>8}  {:<10} {:>8}  {}\n", "work", "input", "MB/s", "best peer",
             "ratio", "range");
  for (const Workload& workload : pi_workloads(seed)) {
    for (const Contest& contest : contests_on(workload, node)) {
      if (only_work.empty() || contest.work == only_work) run_contest(contest, workload.name);
    }
  }
}

}  // namespace
}  // namespace wireproof::bench

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv, argv + argc);
    wireproof::bench::run_contests(arguments.at(1), arguments.size() > 2 ? arguments[2] : "");
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
  }
}

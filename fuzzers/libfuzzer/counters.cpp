// libFuzzer clears and scans every edge counter that it knows of for each input. One program holds
// all targets, and most reach few of its counters. So libFuzzer learns of a block of counters only
// when an input first touches it, in time to give that input the credit.
#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

// An entry of the compiler's table, which has one for each counter.
struct CounterPlace {
  std::uintptr_t address;
  std::uintptr_t flags;
};

extern "C" {
void __real___sanitizer_cov_8bit_counters_init(std::uint8_t* start, std::uint8_t* end);
void __real___sanitizer_cov_pcs_init(const CounterPlace* start, const CounterPlace* end);
int __real_LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
}

namespace {

constexpr std::size_t kBlockSize = 512;

std::span<std::uint8_t> counters;
const CounterPlace* places = nullptr;

// Wide loads make this several times as fast as libFuzzer's own scan.
[[gnu::target_clones("avx2", "default")]] bool is_touched(const std::uint8_t* block) {
  std::uint8_t bits = 0;
  for (std::size_t i = 0; i < kBlockSize; ++i) bits |= block[i];
  return bits != 0;
}

void announce(std::size_t start, std::size_t size) {
  __real___sanitizer_cov_8bit_counters_init(&counters[start], &counters[start] + size);
  __real___sanitizer_cov_pcs_init(places + start, places + start + size);
}

// The starts of the whole blocks. The rest is announced at once, and what has run so far forgotten.
std::vector<std::size_t> divide_counters() {
  std::ranges::fill(counters, 0);
  std::vector<std::size_t> starts;
  std::size_t start = 0;
  for (; start + kBlockSize < counters.size(); start += kBlockSize) starts.push_back(start);
  announce(start, counters.size() - start);
  return starts;
}

}  // namespace

extern "C" void __wrap___sanitizer_cov_8bit_counters_init(std::uint8_t* start, std::uint8_t* end) {
  counters = {start, end};
}

extern "C" void __wrap___sanitizer_cov_pcs_init(const CounterPlace* start,
                                                const CounterPlace* /*end*/) {
  places = start;
}

extern "C" int __wrap_LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static std::vector<std::size_t> unannounced = divide_counters();
  const int result = __real_LLVMFuzzerTestOneInput(data, size);
  std::erase_if(unannounced, [](std::size_t start) {
    if (!is_touched(&counters[start])) return false;
    announce(start, kBlockSize);
    return true;
  });
  return result;
}

// Lets AFL++ run the objects that were compiled for libFuzzer, which saves a second sanitizer
// build: after each input, their edge counters are copied into AFL++'s map.
#include <cstddef>
#include <cstdint>
#include <cstring>

extern "C" {
extern std::uint8_t* __afl_area_ptr;
int __real_LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
}

namespace {

constexpr std::size_t kMapSize = 1U << 16U;  // AFL++'s default

std::uint8_t* counters = nullptr;
std::size_t counter_count = 0;

}  // namespace

extern "C" void __sanitizer_cov_8bit_counters_init(std::uint8_t* start, const std::uint8_t* end) {
  counters = start;
  counter_count = end - start;
}

extern "C" int __wrap_LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::memset(counters, 0, counter_count);
  const int result = __real_LLVMFuzzerTestOneInput(data, size);
  std::uint8_t* const map = __afl_area_ptr;
  const std::uint8_t* const source = counters;
  for (std::size_t start = 0; start < counter_count; start += kMapSize) {
    const std::size_t count = counter_count - start < kMapSize ? counter_count - start : kMapSize;
    for (std::size_t i = 0; i < count; ++i) map[i] |= source[start + i];
  }
  return result;
}

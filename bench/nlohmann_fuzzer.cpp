// The peer for in-process fuzzing.
#include <cstdint>
#include <nlohmann/json.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr bool kStrict = true;
  constexpr bool kThrows = false;
  try {
    static_cast<void>(nlohmann::json::from_cbor(data, data + size, kStrict, kThrows));
  } catch (const nlohmann::json::out_of_range&) {
    // It throws on a huge length even when asked not to.
    return 0;
  }
  return 0;
}

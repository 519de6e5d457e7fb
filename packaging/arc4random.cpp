#include <unistd.h>

#include <cstdint>
#include <cstdlib>

// The static libstdc++ calls this, which glibc has only from 2.36 on. Ubuntu 22.04 has 2.35.
extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t bits = 0;
  if (::getentropy(&bits, sizeof bits) != 0) std::abort();
  return bits;
}

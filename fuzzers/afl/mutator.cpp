// The target's own mutator as a library for AFL_CUSTOM_MUTATOR_LIBRARY.
#include <cstdlib>

#include "fuzzers/targets/target.h"

namespace wireproof::fuzz {
namespace {

struct AflMutator {
  const InputFormat& format;
  Choices choices;
  Bytes output{};
};

}  // namespace

extern "C" void* afl_custom_init(void* /*afl*/, unsigned seed) {
  const char* name = std::getenv("WIREPROOF_TARGET");
  return new AflMutator{*find_target(name != nullptr ? name : "").format, Choices::from_seed(seed)};
}

extern "C" std::size_t afl_custom_fuzz(void* state, const char* input, std::size_t size, char** out,
                                       const char* other, std::size_t other_size,
                                       std::size_t most) {
  auto& mutator = *static_cast<AflMutator*>(state);
  mutator.output = mutator.format.mutate(mutator.choices, {input, size}, {other, other_size});
  *out = mutator.output.data();
  return std::min(mutator.output.size(), most);
}

extern "C" void afl_custom_deinit(void* state) { delete static_cast<AflMutator*>(state); }

}  // namespace wireproof::fuzz

// What libFuzzer and AFL++ call. WIREPROOF_TARGET, or else the program's own name, picks the
// target.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "fuzzers/engines/native_codec.h"
#include "fuzzers/targets/target.h"
#include "harness/core/catalogue.h"
#include "harness/core/files.h"
#include "harness/script/script.h"

// Only a program with a native codec has the first, and only libFuzzer the second.
#pragma weak wireproof_codecs
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t most);

namespace wireproof::fuzz {
namespace {

const Target* chosen_target = nullptr;
const wireproof_codec* native_codecs = nullptr;

std::string_view view_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

void choose_target(const char* program) {
  std::string name = std::filesystem::path(program).filename();
  if (&wireproof_codecs != nullptr) {
    native_codecs = wireproof_codecs();
    for (const wireproof_codec* codec = native_codecs; codec->layer != nullptr; ++codec) {
      name = find_layer(codec->layer).name().starts_with("mux") ? "mux-codec" : "pi-codec";
    }
  }
  const char* setting = std::getenv("WIREPROOF_TARGET");
  chosen_target = &find_target(setting != nullptr ? setting : name);
  if (native_codecs == nullptr) return;
  const CodecFormat* format = chosen_target->codec;
  const auto is_offered = [&](const Layer* layer) {
    return native_codec_for(native_codecs, {layer}) != nullptr ||
           (format->takes({.layer = layer, .operation = Operation::encode}) &&
            native_codec_for(native_codecs, {layer, Operation::encode}) != nullptr);
  };
  if (format == nullptr || std::ranges::none_of(format->layers(), is_offered)) {
    throw Error(fmt::format("this program has no codec for the target {}", chosen_target->name));
  }
}

// Code that runs only once would make the first input's coverage differ from its own repeat.
void load_what_is_lazy() {
  find_rule("");
  for (const Protocol& protocol : protocols()) {
    for (const Role& role : protocol.roles) prelude_of(role);
  }
}

bool is_for_this_program(std::string_view input) {
  return native_codecs == nullptr ||
         native_codec_for(native_codecs, chosen_target->codec->read(input)) != nullptr;
}

// libFuzzer uses the format's mutation once in this many, and its own otherwise.
unsigned mutation_interval() {
  return chosen_target->is_quick && native_codecs == nullptr ? 1024 : 8;
}

// 0 if no try fits.
std::size_t mutate_into(std::span<std::uint8_t> out, Choices& choices, std::string_view input,
                        std::string_view other) {
  choices.set_room(out.size());
  for (int tries = 0; tries < 4; ++tries) {
    const Bytes mutated = chosen_target->format->mutate(choices, input, other);
    if (mutated.size() <= out.size() && is_for_this_program(mutated)) {
      return std::ranges::copy(mutated, out.begin()).out - out.begin();
    }
  }
  return 0;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
  try {
    choose_target((*argv)[0]);
    load_what_is_lazy();
    if (std::getenv("WIREPROOF_PRINT_DICTIONARY") == nullptr) return 0;
    print(dictionary_text(*chosen_target->format));
    std::exit(0);
  } catch (const Error& error) {
    fmt::print(stderr, "{}\nSet WIREPROOF_TARGET to choose one.\n", error.what());
    std::exit(2);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    if (native_codecs == nullptr) {
      chosen_target->run(view_of(data, size));
      return 0;
    }
    CodecInput input = chosen_target->codec->read(view_of(data, size));
    if (const wireproof_codec* codec = native_codec_for(native_codecs, input))
      check_native_codec(*codec, std::move(input));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}{}\n", kInvariantMark, error.what());
    std::abort();
  }
}

// The engine's own mutations are far cheaper, and know what the code compares its input with.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  Choices choices = Choices::from_seed(seed);
  const std::size_t mutated =
      choices.one_in(mutation_interval())
          ? mutate_into({data, most}, choices, view_of(data, size), view_of(data, size))
          : 0;
  return mutated > 0 ? mutated : LLVMFuzzerMutate(data, size, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t most,
                                                 unsigned seed) {
  Choices choices = Choices::from_seed(seed);
  return choices.one_in(mutation_interval() / 2)
             ? mutate_into({out, most}, choices, view_of(data, size), view_of(other, other_size))
             : 0;
}

}  // namespace wireproof::fuzz

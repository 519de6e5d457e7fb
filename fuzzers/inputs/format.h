#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/generators/choices.h"
#include "harness/core/value.h"

namespace wireproof {
class Suite;
}

namespace wireproof::fuzz {

using generators::Choices;

// Builds a variant of an input when it is asked for.
using Edit = std::function<Bytes()>;

// What the bytes of a target's input mean. Any bytes are an input. The campaign, libFuzzer and
// AFL++ all search with `mutate`, and all findings shrink with `simplifications`.
class InputFormat {
 public:
  virtual ~InputFormat() = default;

  virtual std::vector<Bytes> seeds(const Suite& suite) const = 0;
  // `other` is another input, to take parts from.
  virtual Bytes mutate(Choices& choices, std::string_view input, std::string_view other) const = 0;
  // The boldest come first.
  virtual std::vector<Edit> simplifications(const Bytes& input) const;
  virtual std::vector<Bytes> dictionary() const { return {}; }
};

// Halves, quarters and so on of `count` things; of the small ranges, only some.
void for_each_range(std::size_t count,
                    const std::function<void(std::size_t start, std::size_t length)>& visit);

// A length, count or position from 0 to `most`. Unlike Choices::size it leaves no gaps: faults sit
// behind sizes such as 137 and 3,000 as well as behind powers of two.
std::size_t random_amount(Choices& choices, std::size_t most);

// One edit that knows nothing of the bytes but the dictionary.
void mutate_bytes(Choices& choices, Bytes& bytes, std::string_view other,
                  const std::vector<Bytes>& dictionary);

// In the form that both engines read.
std::string dictionary_text(const InputFormat& format);

// FNV-1a, which is the same on every platform.
std::uint64_t hash_of(std::string_view bytes);
// 16 hex digits.
std::string name_for(std::string_view input);

}  // namespace wireproof::fuzz

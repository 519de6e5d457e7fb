#include "fuzzers/campaign/corpus.h"

#include <algorithm>

namespace wireproof::fuzz {

bool Coverage::lacks_any(std::span<const std::uint32_t> found) const {
  return !std::ranges::all_of(found, [&](std::uint32_t each) { return seen_.contains(each); });
}

bool Coverage::add(std::span<const std::uint32_t> found) {
  // A candidate chooses its own block numbers.
  constexpr std::size_t kMostSeen = 1U << 20U;
  if (seen_.size() >= kMostSeen || !lacks_any(found)) return false;
  seen_.insert(found.begin(), found.end());
  return true;
}

void Corpus::keep(const Bytes& input) {
  const std::scoped_lock lock(mutex_);
  journal_.save_input(input);
  inputs_.push_back(input);
}

bool Corpus::keep_if_new(const Bytes& input, std::span<const std::uint32_t> features) {
  if (const std::scoped_lock lock(mutex_); !features_.add(features)) return false;
  keep(input);
  return true;
}

const Bytes& Corpus::pick(Choices& choices, int contestants) const {
  static const Bytes kNothing;
  const std::scoped_lock lock(mutex_);
  if (inputs_.empty()) return kNothing;
  const Bytes* smallest = &choices.pick(inputs_);
  while (--contestants > 0) {
    const Bytes& other = choices.pick(inputs_);
    if (other.size() < smallest->size()) smallest = &other;
  }
  return *smallest;
}

bool Corpus::empty() const {
  const std::scoped_lock lock(mutex_);
  return inputs_.empty();
}

std::size_t Corpus::feature_count() const {
  const std::scoped_lock lock(mutex_);
  return features_.size();
}

}  // namespace wireproof::fuzz

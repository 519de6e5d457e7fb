#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <unordered_set>

#include "fuzzers/campaign/journal.h"

namespace wireproof::fuzz {

// A set of numbers for what inputs have reached.
class Coverage {
 public:
  bool lacks_any(std::span<const std::uint32_t> found) const;
  // Whether any was new.
  bool add(std::span<const std::uint32_t> found);
  std::size_t size() const { return seen_.size(); }

 private:
  std::unordered_set<std::uint32_t> seen_;
};

// The inputs that reached something new. All the jobs of a campaign share them.
class Corpus {
 public:
  explicit Corpus(const Journal& journal) : journal_(journal) {}

  void keep(const Bytes& input);
  // Keeps the input if one of its features, the reference's or the monitor's, is new.
  bool keep_if_new(const Bytes& input, std::span<const std::uint32_t> features);
  // The smallest of some inputs. It lasts as long as the corpus.
  const Bytes& pick(Choices& choices, int contestants) const;

  bool empty() const;
  std::size_t feature_count() const;

 private:
  const Journal& journal_;
  mutable std::mutex mutex_;
  std::deque<Bytes> inputs_;
  Coverage features_;
};

}  // namespace wireproof::fuzz

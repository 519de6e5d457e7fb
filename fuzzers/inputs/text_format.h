#pragma once

#include "fuzzers/inputs/format.h"

namespace wireproof::fuzz {

// A file that users write, mutated by line, by token and by byte.
class TextFormat final : public InputFormat {
 public:
  using Seeder = std::vector<Bytes> (*)(const Suite&);

  // `tokens` are separated by spaces.
  TextFormat(Seeder seeder, std::string_view tokens);

  std::vector<Bytes> seeds(const Suite& suite) const override { return seeder_(suite); }
  Bytes mutate(Choices& choices, std::string_view input, std::string_view other) const override;
  std::vector<Bytes> dictionary() const override { return tokens_; }

 private:
  Seeder seeder_;
  std::vector<Bytes> tokens_;
};

}  // namespace wireproof::fuzz

#pragma once

#include "fuzzers/inputs/format.h"

namespace wireproof::fuzz {

// The records of scenarios/scenario.h.
class ActionFormat final : public InputFormat {
 public:
  std::vector<Bytes> seeds(const Suite& suite) const override;
  Bytes mutate(Choices& choices, std::string_view input, std::string_view other) const override;
  std::vector<Edit> simplifications(const Bytes& input) const override;
};

}  // namespace wireproof::fuzz

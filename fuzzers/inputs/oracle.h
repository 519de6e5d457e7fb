#pragma once

#include <optional>

#include "fuzzers/inputs/codec_input.h"

namespace wireproof::fuzz {

struct Question {
  Vector vector;               // complete but for its id
  std::optional<Fault> fault;  // the reference's first
  // The vector goes on after that fault, so a wrong answer may be about either.
  bool outlasts_fault = false;
};

// The input with the result that every correct codec gives. Where the rules leave a choice the
// verdict is `either`. Nothing if the input cannot fairly be put to a codec.
std::optional<Question> question_for(const CodecInput& input);

}  // namespace wireproof::fuzz

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/candidate/codec_exchange.h"
#include "harness/core/protocol.h"

// Proof that the suite can tell right from wrong for every rule. A proof is a variant of the
// reference. For a `must` or `should` rule it breaks that rule, and the suite must name the rule.
// For an `either` rule, or with no rule, it is correct in another way than the reference, and must
// pass.
namespace wireproof::proofs {

using Codec = std::function<CodecResult(const Vector&)>;

struct Proof {
  std::string rule;
  std::string name;  // of the test: letters, digits and _
  // Either a role with its endpoint, or a codec.
  std::string role{};
  EndpointFactory endpoint{};
  Codec codec{};
  // In place of both, for what needs more than this process's memory stage: the rules that were
  // blamed.
  std::function<std::vector<std::string>()> blamed_rules{};
};

// Makes each proof a test. Call it to initialise a constant of your file.
bool add_proofs(std::vector<Proof> proofs);

}  // namespace wireproof::proofs

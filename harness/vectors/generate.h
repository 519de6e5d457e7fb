#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/vectors/new_files.h"

namespace wireproof {

struct GenerateOptions {
  std::uint64_t seed = 0;
  std::uint64_t count = 1000;
  // Globs. With none, every layer or rule.
  std::vector<std::string> layers{};
  std::vector<std::string> rules{};
};

struct GeneratedSet {
  FileSet files;  // one a layer
  // Less than asked for, if the chosen rules have few distinct inputs.
  std::size_t count = 0;
};

// The result depends only on the options. Throws Error if they select nothing.
GeneratedSet generate_vectors(const GenerateOptions& options);

}  // namespace wireproof

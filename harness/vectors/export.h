#pragma once

#include "harness/runner/suite.h"
#include "harness/vectors/new_files.h"

namespace wireproof {

struct ExportedSet {
  FileSet files;
  std::size_t count = 0;
  std::size_t large_left_out = 0;
};

// The selection's vectors as plain JSON with its schema: see docs/vectors.md. Scripts are passed
// over.
ExportedSet export_vectors(const Selection& selection, bool with_large);

}  // namespace wireproof

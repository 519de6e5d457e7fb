#pragma once

#include <string>
#include <vector>

#include "harness/core/layer.h"

namespace wireproof {

struct AnnotatedRow {
  std::size_t offset = 0;
  std::string hex{};  // empty in a row that stands for rows left out
  std::string note{};
  bool is_fault = false;
};

// The bytes, item by item, up to the first bad one. A long input keeps its first and last rows.
std::vector<AnnotatedRow> annotate_bytes(const Layer& layer, std::string_view wire,
                                         const Limits& limits, std::size_t most_rows = 40);

// Offset, hex and note in columns, with no newline at the end.
std::string format_rows(const std::vector<AnnotatedRow>& rows);

}  // namespace wireproof

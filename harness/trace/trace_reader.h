#pragma once

#include <filesystem>
#include <functional>

#include "harness/trace/trace.h"

namespace wireproof {

using TraceVisitor = std::function<void(const TraceHeader&, const TraceEvent&)>;

// Streams a trace, holding one line at a time. Returns the number of the last line if that was cut
// short, and otherwise 0. Throws an Error that starts with "FILE:LINE: ".
std::size_t read_trace(const std::filesystem::path& path, const TraceVisitor& visit);

}  // namespace wireproof

#pragma once

#include <string_view>

namespace wireproof {

// Presents the reference as a candidate on standard input and output, until the input ends.
void serve_reference_adapter(std::string_view name);

}  // namespace wireproof

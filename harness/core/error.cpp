#include "harness/core/error.h"

#include "harness/core/text.h"

namespace wireproof {

Error::Error(std::string_view text) : runtime_error(printable(text)) {}

}  // namespace wireproof

#include "harness/core/event.h"

#include <array>

namespace wireproof {

std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 14> kNames = {
      "open", "accept", "refuse", "raw",     "binary",  "fragment", "ping",
      "pong", "close",  "mute",   "message", "invalid", "command",  "report"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace wireproof

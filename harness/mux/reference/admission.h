#pragma once

#include <optional>
#include <string_view>

#include "harness/core/value.h"

namespace wireproof::mux {

// It lets clients be tested for sending their cookie. It is no secret, and guards nothing.
constexpr std::string_view kReferenceCookie = "wireproof=admitted";

// The HTTP status with which to refuse an upgrade (the value of an `open` event), if any.
// Loopback names are trusted, and so is the authority of `own_url`.
std::optional<int> refusal_for(const Value& upgrade, std::string_view own_url);

}  // namespace wireproof::mux

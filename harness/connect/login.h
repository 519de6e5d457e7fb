#pragma once

#include <string>

#include "harness/transport/event_loop.h"
#include "harness/transport/url.h"

namespace wireproof {

// Sends `GET target` to the server of `url`, and gives the cookies that it sets, as the text of a
// Cookie header. Throws an Error that repeats neither.
std::string fetch_cookies(EventLoop& loop, const Url& url, const std::string& target,
                          Clock::duration timeout);

}  // namespace wireproof

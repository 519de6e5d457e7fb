#pragma once

#include <memory>

#include "harness/core/monitor.h"

namespace wireproof::pi {

// The wire's monitor. If the candidate is a client, it also judges what that reports to its caller.
std::unique_ptr<Monitor> make_monitor(const MonitorConfig& config);

}  // namespace wireproof::pi

#pragma once

#include <memory>

#include "harness/core/monitor.h"

namespace wireproof::mux {

std::unique_ptr<Monitor> make_monitor(const MonitorConfig& config);

}  // namespace wireproof::mux

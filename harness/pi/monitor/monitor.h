#pragma once

#include <memory>

#include "harness/core/monitor.h"

namespace wireproof::pi {

// Judges both sides of any number of connections to one server by what is on the wire.
// `config.start` may have "serverId" and "limits".
std::unique_ptr<Monitor> make_wire_monitor(const MonitorConfig& config);

}  // namespace wireproof::pi

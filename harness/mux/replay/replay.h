#pragma once

#include <memory>

#include "harness/core/replay.h"

// Each is named after the role that its script tests.
namespace wireproof::mux {

std::unique_ptr<Replayer> make_host_replayer();
std::unique_ptr<Replayer> make_client_replayer();

}  // namespace wireproof::mux

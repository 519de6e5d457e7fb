#pragma once

#include <string>

#include "fuzzers/generators/sample.h"
#include "harness/core/event.h"

// pi's envelopes. `from` is the side that sends the message.
namespace wireproof::generators {

std::string random_server_id(Choices& choices);
// A valid message of any type.
Value random_pi_message(Choices& choices, Side from);

Label label_pi_message(const Value& valid_message, Side from);

// Neither sets a limit.
Sample valid_pi_message(Choices& choices, Side from);
Sample broken_pi_message(Choices& choices, Side from);

}  // namespace wireproof::generators

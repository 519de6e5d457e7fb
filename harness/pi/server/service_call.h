#pragma once

#include <string>

#include "harness/core/value.h"

// The grammar of a request's `call`, which the envelope leaves open.
namespace wireproof::pi {

bool is_service_call(const Value& call);

// Each gives the subscription's id if the call is that control call, and otherwise nothing.
std::string subscribed_id(const Value& call);
std::string unsubscribed_id(const Value& call);

}  // namespace wireproof::pi

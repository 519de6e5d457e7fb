#pragma once

#include "fuzzers/scenarios/pi_server_cast.h"

// Each action writes a few lines, and sets up whatever it lacks.
namespace wireproof::scenarios::pi_server {

// pi_server_calls.cpp
void call_at_once(Cast& cast, Choices& choices);
void call_in_vain(Cast& cast, Choices& choices);
void block(Cast& cast, Choices& choices);
void release(Cast& cast, Choices& choices);
void cancel(Cast& cast, Choices& choices);
void cancel_amiss(Cast& cast, Choices& choices);
void duplicate(Cast& cast, Choices& choices);
void subscribe(Cast& cast, Choices& choices);
void publish(Cast& cast, Choices& choices);
void unsubscribe(Cast& cast, Choices& choices);

// pi_server_routes.cpp
void attach(Cast& cast, Choices& choices);
void detach(Cast& cast, Choices& choices);
void call_stale(Cast& cast, Choices& choices);
void end_session(Cast& cast, Choices& choices);
void open_slow_gate(Cast& cast, Choices& choices);
void disconnect(Cast& cast, Choices& choices);
void botch_handshake(Cast& cast, Choices& choices);

// A target that differs from `target` in one part, or is another that has been in use.
std::string other_target(Cast& cast, const std::string& target, Choices& choices);

}  // namespace wireproof::scenarios::pi_server

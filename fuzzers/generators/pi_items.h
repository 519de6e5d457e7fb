#pragma once

#include "fuzzers/generators/sample.h"

// CBOR as a careless or hostile encoder would write it.
namespace wireproof::generators {

// A valid encoding of `value`, with some heads wider than they need be.
Bytes write_long_heads(Choices& choices, const Value& value);

// Gives a valid sample one fault of a pi.cbor rule that no limit governs, and labels it. A bad item
// goes in place of `region`, which is in `sample.value`, or of a part of it.
void break_cbor(Choices& choices, Sample& sample, Value& region);

}  // namespace wireproof::generators

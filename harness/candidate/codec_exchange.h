#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/core/vector.h"

// A vector's input as an adapter request, and a codec's answer as an adapter reply.
namespace wireproof {

struct StepResult {
  Value::Array items{};
  std::optional<std::string> error{};
};

// What a codec did with a vector's input. Only the part for that kind of vector is set.
struct CodecResult {
  std::optional<std::string> crash{};
  std::optional<std::string> error{};
  Value value{};
  Bytes bytes{};
  std::vector<StepResult> steps{};
};

struct CodecRequest {
  Value fields;
  const Layer* carrier = nullptr;  // for Adapter::send
};

// Every capability that a candidate needs to take the vector.
std::vector<std::string> capabilities_for(const Vector& vector);

CodecRequest write_codec_request(const Vector& vector);
// A reply of the wrong shape gives a crash.
CodecResult read_codec_reply(const Vector& vector, Value reply);

// The adapter's end. The vector has only its input; reading one throws Error on a bad request.
Vector read_codec_request(const Layer& layer, Operation operation, Value request);
Value write_codec_reply(const Vector& vector, CodecResult result);

// Gives the vector's input to its layer.
CodecResult run_codec(const Vector& vector);

}  // namespace wireproof

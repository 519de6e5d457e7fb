#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/core/layer.h"

namespace wireproof {

enum class Operation : std::uint8_t { decode, encode };
enum class Verdict : std::uint8_t { accept, reject, either };

std::string_view name_of(Operation operation);
std::string_view name_of(Verdict verdict);

// One push to a stream decoder, or the end of the stream, and what must come of it.
struct Step {
  std::optional<Bytes> chunk{};  // empty at the end of the stream
  Value::Array items{};
  bool fails = false;
};

// A golden vector with its recipes expanded. docs/vectors.md describes the fields.
struct Vector {
  std::string id{};
  const Layer* layer = nullptr;
  Operation operation = Operation::decode;
  std::vector<std::string> rules{};
  std::string reason{};
  Verdict verdict = Verdict::accept;
  Limits limits = Value::map();
  // Decoding a stream layer uses only `steps`; everything else only `bytes` and `value`.
  std::optional<Bytes> bytes{};
  std::optional<Value> value{};
  std::vector<Step> steps{};
  std::optional<std::size_t> max_error_length{};
  std::optional<std::size_t> max_memory{};

  bool decodes_stream() const { return operation == Operation::decode && layer->is_stream(); }
  // The bytes that are decoded, up to the end of a stream, or the expected encoding.
  Bytes wire_bytes() const;
};

// Checks all of a vector file's line but its recipes, and returns the vector without their
// expansions. Throws Error.
Vector read_vector_header(const Value& json);
Vector read_vector(const Value& json);
// One line of a vector file, without the newline.
std::string write_vector(const Vector& vector);

// Throws Error unless `id` is made of letters, digits and ._-/
void check_case_id(std::string_view id);

}  // namespace wireproof

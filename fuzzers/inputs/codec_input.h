#pragma once

#include <optional>
#include <vector>

#include "fuzzers/inputs/item.h"
#include "harness/core/vector.h"

namespace wireproof::fuzz {

// Where a chunk of a stream ends. The last chunk and the final end need no cut.
struct Cut {
  std::size_t offset = 0;
  bool ends_stream = false;
};

// A payload of an input's bytes, with the header in front of it.
struct FramePlace {
  std::size_t start = 0;
  std::size_t header = 0;
  std::size_t length = 0;

  std::size_t size() const { return header + length; }
};

// What a codec is given.
struct CodecInput {
  const Layer* layer = nullptr;
  Operation operation = Operation::decode;
  Limits limits = Value::map();
  std::vector<Cut> cuts{};  // in order
  Bytes bytes{};            // to decode, or the value to encode as an Item

  static CodecInput of(const Vector& vector);
  bool is_stream() const { return operation == Operation::decode && layer->is_stream(); }

  // The complete frames of a stream. Any other input is one frame with no header.
  std::vector<FramePlace> frames() const;
  // Cuts stay with the bytes around them.
  void replace(std::size_t start, std::size_t length, std::string_view replacement);

  // Nothing if the payload has no tree.
  std::optional<Item> item_at(const FramePlace& frame) const;
  void put_item(const FramePlace& frame, const Item& item);
  void put_payload(const FramePlace& frame, std::string_view payload);
  std::string_view payload_at(const FramePlace& frame) const {
    return std::string_view(bytes).substr(frame.start + frame.header, frame.length);
  }
  bool is_json_text() const;

  // A vector with this input and no result. Nothing if the value cannot be given to an encoder.
  std::optional<Vector> bare_vector() const;
};

}  // namespace wireproof::fuzz

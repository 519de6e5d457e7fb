#include "harness/pi/envelope.h"

#include "harness/pi/cbor.h"
#include "harness/pi/cbor_walker.h"
#include "harness/pi/envelope_shape.h"
#include "harness/pi/frame.h"

namespace wireproof::pi {

std::optional<Fault> validate_message(Side from, std::string_view payload,
                                      std::size_t max_frame_length) {
  EnvelopeShape shape;
  CborWalker walker(payload, CborLimits::of_message(max_frame_length));
  if (auto fault = walker.walk(sink_for(shape))) return fault;
  return shape.check(from);
}

Result<Value> decode_message(Side from, std::string_view payload, std::size_t max_frame_length) {
  EnvelopeShape shape;
  Result<Value> message;
  CborWalker walker(payload, CborLimits::of_message(max_frame_length));
  auto fault = walker.walk(BothSinks<ShapeSink<0>, ValueSink>{sink_for(shape), {&*message}});
  if (!fault) fault = shape.check(from);
  if (fault) message = std::unexpected(std::move(*fault));
  return message;
}

Result<Bytes> encode_message(Side from, const Value& message, std::size_t max_frame_length) {
  Bytes frame = encode_message_unchecked(message);
  const std::string_view payload = std::string_view(frame).substr(kFrameHeaderSize);
  if (auto fault = validate_message(from, payload, max_frame_length)) {
    return std::unexpected(std::move(*fault));
  }
  return frame;
}

Bytes encode_message_unchecked(const Value& message) {
  Bytes frame(kFrameHeaderSize, '\0');
  append_cbor(frame, message);
  frame_header(static_cast<std::uint32_t>(frame.size() - kFrameHeaderSize))
      .copy(frame.data(), kFrameHeaderSize);
  return frame;
}

}  // namespace wireproof::pi

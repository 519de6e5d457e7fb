#pragma once

#include <optional>
#include <string_view>

#include "harness/core/layer.h"
#include "harness/pi/limits.h"

namespace wireproof::pi {

constexpr std::size_t kFrameHeaderSize = 4;

// Incremental framing. A frame that arrives in one chunk is not copied, and memory follows the
// bytes that arrived, not the length that was declared. With a handler that decodes, it is a
// message decoder.
class FrameDecoder final : public Framer {
 public:
  explicit FrameDecoder(std::size_t max_frame_length = kMaxFrameLength.standard)
      : max_frame_length_(max_frame_length) {}

  std::optional<Fault> push(std::string_view chunk, const Handler& handle) override;
  std::optional<Fault> end() override;

 private:
  // Removes `count` bytes from the front of what is buffered and `chunk`. If there are too few,
  // it buffers them all and gives nothing.
  std::optional<std::string_view> take(std::size_t count, std::string_view& chunk);
  Fault already_finished() const;
  Fault fail(Fault fault);

  std::size_t max_frame_length_;
  std::size_t position_ = 0;  // of the header or payload being read
  std::optional<std::uint32_t> payload_length_;
  Bytes partial_;
  bool finished_ = false;
};

Bytes frame_header(std::uint32_t payload_length);
Bytes encode_frame(std::string_view payload);

}  // namespace wireproof::pi

#include "harness/pi/frame.h"

#include <fmt/core.h>

#include "harness/pi/byte_reader.h"

namespace wireproof::pi {

std::optional<Fault> FrameDecoder::push(std::string_view chunk, const Handler& handle) {
  if (finished_) return already_finished();
  while (const auto part = take(payload_length_.value_or(kFrameHeaderSize), chunk)) {
    if (payload_length_) {
      if (std::optional<Fault> fault = handle(*part)) {
        fault->offset += position_;
        return fail(std::move(*fault));
      }
      payload_length_.reset();
    } else {
      ByteReader(*part).read_big_endian(payload_length_.emplace());
      if (*payload_length_ > max_frame_length_) {
        return fail({"pi.frame.limit", position_,
                     fmt::format("a frame of {} bytes, over the limit of {}", *payload_length_,
                                 max_frame_length_)});
      }
    }
    position_ += part->size();
    // An idle connection should not keep its largest frame.
    if (!partial_.empty()) Bytes().swap(partial_);
  }
  return std::nullopt;
}

std::optional<Fault> FrameDecoder::end() {
  if (finished_) return already_finished();
  if (payload_length_ || !partial_.empty()) {
    return fail(
        {"pi.frame.truncated", position_ + partial_.size(),
         payload_length_ ? "the stream ends inside a payload" : "the stream ends inside a header"});
  }
  finished_ = true;
  return std::nullopt;
}

std::optional<std::string_view> FrameDecoder::take(std::size_t count, std::string_view& chunk) {
  const std::string_view piece = chunk.substr(0, count - partial_.size());
  chunk.remove_prefix(piece.size());
  if (piece.size() == count) return piece;
  partial_ += piece;
  if (partial_.size() == count) return partial_;
  return std::nullopt;
}

Fault FrameDecoder::already_finished() const {
  return Fault{"pi.frame.terminal", position_, "the stream has already failed or ended"};
}

Fault FrameDecoder::fail(Fault fault) {
  finished_ = true;
  Bytes().swap(partial_);
  return fault;
}

Bytes frame_header(std::uint32_t payload_length) {
  return {static_cast<char>(payload_length >> 24U), static_cast<char>(payload_length >> 16U),
          static_cast<char>(payload_length >> 8U), static_cast<char>(payload_length)};
}

Bytes encode_frame(std::string_view payload) {
  return frame_header(static_cast<std::uint32_t>(payload.size())).append(payload);
}

}  // namespace wireproof::pi

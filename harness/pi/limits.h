#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/core/layer.h"

namespace wireproof::pi {

constexpr std::int64_t kProtocolVersion = 8;
constexpr std::int64_t kMaxSafeInteger = (std::int64_t{1} << 53U) - 1;

constexpr LimitSpec kMaxDepth = {"maxDepth", 64, 512};
constexpr LimitSpec kMaxContainerLength = {"maxContainerLength", 1'000'000, UINT32_MAX};
constexpr LimitSpec kMaxByteLength = {"maxByteLength", 16 << 20, UINT32_MAX};
constexpr LimitSpec kMaxFrameLength = {"maxFrameLength", 16 << 20, UINT32_MAX};
// The most output that may wait for one connection.
constexpr LimitSpec kMaxPendingBytes = {"maxPendingBytes", UINT32_MAX, UINT32_MAX};

struct CborLimits {
  std::size_t max_depth = kMaxDepth.standard;
  std::size_t max_container_length = kMaxContainerLength.standard;
  std::size_t max_byte_length = kMaxByteLength.standard;

  static CborLimits from(const Limits& limits) {
    return {kMaxDepth.in(limits), kMaxContainerLength.in(limits), kMaxByteLength.in(limits)};
  }
  // A message's CBOR is bounded by its frame.
  static CborLimits of_message(std::size_t max_frame_length) {
    return {.max_byte_length = max_frame_length};
  }
};

}  // namespace wireproof::pi

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/core/event.h"
#include "harness/core/layer.h"

namespace wireproof::mux {

constexpr std::string_view kMuxPath = "/api/remote.mux";
constexpr LimitSpec kStreamInboxBytes{"streamInboxBytes", 262'144, 1 << 30};
constexpr LimitSpec kHeartbeatMs{"heartbeatMs", 2'000, 3'600'000};

// WebSocket close codes.
constexpr int kNormalClosure = 1000;
constexpr int kGoingAway = 1001;
constexpr int kProtocolError = 1002;
constexpr int kUnsupportedData = 1003;
constexpr int kInvalidUtf8 = 1007;
constexpr int kPolicyViolation = 1008;
constexpr int kMessageTooBig = 1009;
constexpr int kInvalidHostFrame = 4002;

enum class FrameType : std::uint8_t { open, item, end, cancel, error, unknown };

// An item's value, which may be absent.
using ItemValue = std::optional<Value>;

// The frames that `sender` sends: mux-client or mux-host. A fault of mux.frame.json-corners means
// that a correct reader may do either.
const Layer& frame_layer(Side sender);

FrameType type_of(const Value& frame);
// The "value" field of a frame, a command or a report.
ItemValue value_of(const Value& holder);

// An `end` or a `cancel`, or the start of any other frame.
Value make_frame(std::string_view type, std::string_view stream_id);
Value make_item(std::string_view stream_id, const ItemValue& value);
Event text_message(const Value& frame);

}  // namespace wireproof::mux

#include "harness/mux/frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/core/json.h"
#include "harness/mux/json_reader.h"

namespace wireproof::mux {
namespace {

constexpr std::string_view kShapeRule = "mux.frame.shape";
constexpr std::string_view kLosslessRule = "mux.frame.lossless";

std::optional<Fault> check_keys(const Value& map, std::string_view name,
                                std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (!map.has(key)) return Fault{kShapeRule, 0, fmt::format("{} has no \"{}\"", name, key)};
  }
  if (map.entries().size() == keys.size()) return std::nullopt;
  for (const Value::Entry& entry : map.entries()) {
    if (std::ranges::find(keys, entry.key) == keys.end()) {
      return Fault{kShapeRule, 0,
                   fmt::format("{} has the extra key {}", name, preview(entry.key, 60))};
    }
  }
  return Fault{kJsonCornersRule, 0, fmt::format("{} repeats a key", name)};
}

std::optional<Fault> check_id(const Value& frame, std::string_view key) {
  if (!frame[key].text().empty()) return std::nullopt;
  return Fault{"mux.frame.ids", 0, fmt::format("\"{}\" is empty or not text", key)};
}

std::optional<Fault> check_failure(const Value& error) {
  if (auto fault = check_keys(error, "the error", {"code", "message", "details"})) return fault;
  if (error["code"].is_text() && error["message"].is_text() && error["details"].is_map()) {
    return std::nullopt;
  }
  return Fault{kShapeRule, 0,
               "the error needs a text code, a text message and an object of details"};
}

std::optional<Fault> check_shape(const Value& frame, Side sender) {
  if (!frame.is_map()) return Fault{kShapeRule, 0, "a frame is a JSON object"};
  const FrameType type = type_of(frame);
  const bool from_client = sender == Side::client;
  std::optional<Fault> fault;
  if (type == FrameType::open && from_client) {
    fault = check_keys(frame, "the frame", {"type", "streamId", "endpoint", "payload"});
    if (!fault) fault = check_id(frame, "endpoint");
  } else if (type == FrameType::error && !from_client) {
    fault = check_keys(frame, "the frame", {"type", "streamId", "error"});
    if (!fault) fault = check_failure(frame["error"]);
  } else if (type == FrameType::item && frame.has("value")) {
    fault = check_keys(frame, "the frame", {"type", "streamId", "value"});
  } else if (type == FrameType::item || type == FrameType::end ||
             (type == FrameType::cancel && from_client)) {
    fault = check_keys(frame, "the frame", {"type", "streamId"});
  } else {
    return Fault{kShapeRule, 0,
                 fmt::format("a {} sends no frame of type {}", from_client ? "client" : "host",
                             preview(frame["type"], 60))};
  }
  return fault ? fault : check_id(frame, "streamId");
}

class FrameLayer final : public Layer {
 public:
  explicit FrameLayer(Side sender) : sender_(sender) {}

  std::string_view name() const override {
    return sender_ == Side::client ? "mux-client" : "mux-host";
  }

  // What the makers' host reads.
  std::size_t max_payload(const Limits& /*limits*/) const override { return 100U << 20U; }

  Result<Value> decode(std::string_view payload, const Limits& /*limits*/) const override {
    Result<JsonText> json = read_json_text(payload);
    if (!json) return std::unexpected(std::move(json.error()));
    std::optional<Fault> fault = check(*json);
    if (!fault) return std::move(json->value);
    // A reader that keeps one of two equal keys may never see the fault.
    if (has_json_corner(json->value)) fault->rule = kJsonCornersRule;
    return std::unexpected(std::move(*fault));
  }

  std::optional<Fault> validate(std::string_view payload, const Limits& limits) const override {
    // Only an error frame has a shape below its own keys.
    const Result<JsonText> outline = read_json_text(payload, 1);
    if (outline && !check(*outline)) return std::nullopt;
    return Layer::validate(payload, limits);
  }

  Result<Bytes> encode(const Value& value, const Limits& limits) const override {
    if (!is_json(value)) return std::unexpected(Fault{kLosslessRule, 0, "not a JSON value"});
    Bytes text = encode_unchecked(value);
    if (auto fault = validate(text, limits)) return std::unexpected(std::move(*fault));
    return text;
  }

  Bytes encode_unchecked(const Value& value) const override {
    return to_json(value, JsonStyle::plain);
  }

  bool same_encoding(std::string_view expected, std::string_view actual) const override {
    const Result<Value> wanted = decode(expected, {});
    const Result<Value> written = decode(actual, {});
    return wanted && written && *wanted == *written;
  }

 private:
  std::optional<Fault> check(const JsonText& json) const {
    if (auto fault = check_shape(json.value, sender_)) return fault;
    if (!json.negative_zero && !json.overflow) return std::nullopt;
    if (sender_ != Side::client || type_of(json.value) != FrameType::item) return std::nullopt;
    if (json.negative_zero) return Fault{kLosslessRule, *json.negative_zero, "a negative zero"};
    return Fault{kLosslessRule, *json.overflow, "a number that overflows"};
  }

  Side sender_;
};

const FrameLayer kClientFrames(Side::client);
const FrameLayer kHostFrames(Side::server);

}  // namespace

const Layer& frame_layer(Side sender) {
  return sender == Side::client ? kClientFrames : kHostFrames;
}

FrameType type_of(const Value& frame) {
  constexpr std::array<std::string_view, 5> kNames{"open", "item", "end", "cancel", "error"};
  return static_cast<FrameType>(std::ranges::find(kNames, frame["type"].text()) - kNames.begin());
}

ItemValue value_of(const Value& holder) {
  const Value* value = holder.find("value");
  return value != nullptr ? ItemValue(std::in_place, *value) : ItemValue();
}

Value make_frame(std::string_view type, std::string_view stream_id) {
  return Value::map({{"type", type}, {"streamId", stream_id}});
}

Value make_item(std::string_view stream_id, const ItemValue& value) {
  Value frame = make_frame("item", stream_id);
  if (value) frame.set("value", *value);
  return frame;
}

Event text_message(const Value& frame) { return Event::data(to_json(frame, JsonStyle::plain)); }

}  // namespace wireproof::mux

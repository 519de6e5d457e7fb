#include "harness/pi/layers.h"

#include <array>

#include "harness/core/text.h"
#include "harness/pi/cbor.h"
#include "harness/pi/cbor_text.h"
#include "harness/pi/envelope.h"
#include "harness/pi/frame.h"

namespace wireproof::pi {
namespace {

constexpr std::array kCborLimits = {kMaxDepth, kMaxContainerLength, kMaxByteLength};

// Equal values, and `actual` is the shortest encoding of its own order of keys.
bool same_but_for_key_order(const Layer& layer, std::string_view expected,
                            std::string_view actual) {
  if (expected == actual) return true;
  if (expected.size() != actual.size()) return false;
  const Limits limits = highest_limits(layer);
  const auto wanted = decode_all(layer, expected, limits);
  const auto given = decode_all(layer, actual, limits);
  return wanted && given && *wanted == *given && given->size() == 1 &&
         layer.encode_unchecked(given->front()) == actual;
}

class CborLayer final : public Layer {
 public:
  std::string_view name() const override { return "pi-cbor"; }
  std::span<const LimitSpec> limits() const override { return kCborLimits; }
  std::size_t max_payload(const Limits& limits) const override { return kMaxByteLength.in(limits); }
  const Layer* carrier() const override { return this; }

  Result<Value> decode(std::string_view payload, const Limits& limits) const override {
    return decode_cbor(payload, CborLimits::from(limits));
  }
  std::optional<Fault> validate(std::string_view payload, const Limits& limits) const override {
    return validate_cbor(payload, CborLimits::from(limits));
  }
  void print(std::string_view payload, const Limits& limits, const TextSink& write) const override {
    print_cbor(payload, CborLimits::from(limits), write);
  }
  void annotate(std::string_view wire, const Limits& limits,
                const AnnotationSink& note) const override {
    annotate_cbor(wire, CborLimits::from(limits), 0, note);
  }

  Result<Bytes> encode(const Value& value, const Limits& limits) const override {
    return encode_cbor(value, CborLimits::from(limits));
  }
  Bytes encode_unchecked(const Value& value) const override {
    Bytes bytes;
    append_cbor(bytes, value);
    return bytes;
  }
  bool same_encoding(std::string_view expected, std::string_view actual) const override {
    return same_but_for_key_order(*this, expected, actual);
  }
};

class FramedLayer : public Layer {
 public:
  std::span<const LimitSpec> limits() const override { return {&kMaxFrameLength, 1}; }
  std::size_t max_payload(const Limits& limits) const override {
    return kMaxFrameLength.in(limits);
  }
  Bytes frame(std::string_view payload) const override { return encode_frame(payload); }
  std::string_view chunking_rule() const override { return "pi.frame.chunking"; }
  std::unique_ptr<Framer> framer(const Limits& limits) const override {
    return std::make_unique<FrameDecoder>(max_payload(limits));
  }

  void annotate(std::string_view wire, const Limits& limits,
                const AnnotationSink& note) const override {
    std::size_t offset = 0;
    framer(limits)->push(wire, [&](std::string_view payload) {
      note({offset, kFrameHeaderSize, 0, "frame of " + counted(payload.size(), "byte")});
      annotate_payload(payload, offset + kFrameHeaderSize, note);
      offset += kFrameHeaderSize + payload.size();
      return validate(payload, limits);
    });
  }

 private:
  virtual void annotate_payload(std::string_view payload, std::size_t origin,
                                const AnnotationSink& note) const = 0;
};

class FrameLayer final : public FramedLayer {
 public:
  std::string_view name() const override { return "pi-frame"; }

  Result<Value> decode(std::string_view payload, const Limits& /*limits*/) const override {
    return Value::of_bytes(Bytes(payload));
  }
  // The frame limit binds decoders and message encoders; bare framing takes any payload.
  Result<Bytes> encode(const Value& value, const Limits& /*limits*/) const override {
    if (!value.is_bytes())
      return std::unexpected(Fault{"pi.frame.prefix", 0, "a payload must be bytes"});
    return encode_unchecked(value);
  }
  Bytes encode_unchecked(const Value& value) const override { return encode_frame(value.bytes()); }
  bool same_encoding(std::string_view expected, std::string_view actual) const override {
    return expected == actual;
  }

 private:
  void annotate_payload(std::string_view payload, std::size_t origin,
                        const AnnotationSink& note) const override {
    if (!payload.empty()) note({origin, payload.size(), 1, "payload"});
  }
};

class MessageLayer final : public FramedLayer {
 public:
  explicit MessageLayer(Side from) : from_(from) {}

  std::string_view name() const override {
    return from_ == Side::client ? "pi-client" : "pi-server";
  }
  const Layer* carrier() const override { return &cbor_layer(); }

  Result<Value> decode(std::string_view payload, const Limits& limits) const override {
    return decode_message(from_, payload, max_payload(limits));
  }
  std::optional<Fault> validate(std::string_view payload, const Limits& limits) const override {
    return validate_message(from_, payload, max_payload(limits));
  }
  void print(std::string_view payload, const Limits& limits, const TextSink& write) const override {
    print_cbor(payload, CborLimits::of_message(max_payload(limits)), write);
  }

  Result<Bytes> encode(const Value& value, const Limits& limits) const override {
    return encode_message(from_, value, max_payload(limits));
  }
  Bytes encode_unchecked(const Value& value) const override {
    return encode_message_unchecked(value);
  }
  bool same_encoding(std::string_view expected, std::string_view actual) const override {
    return same_but_for_key_order(*this, expected, actual);
  }

 private:
  void annotate_payload(std::string_view payload, std::size_t origin,
                        const AnnotationSink& note) const override {
    annotate_cbor(payload, CborLimits::of_message(payload.size()), origin, note);
  }

  Side from_;
};

}  // namespace

const Layer& cbor_layer() {
  static const CborLayer layer;
  return layer;
}

const Layer& frame_layer() {
  static const FrameLayer layer;
  return layer;
}

const Layer& message_layer(Side from) {
  static const MessageLayer client(Side::client);
  static const MessageLayer server(Side::server);
  return from == Side::client ? client : server;
}

}  // namespace wireproof::pi

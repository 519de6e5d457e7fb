#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/error.h"
#include "harness/core/value.h"

namespace wireproof {

// A map from a limit's name to an integer. A limit that is absent has its default.
using Limits = Value;

struct LimitSpec {
  std::string_view name;
  std::int64_t standard;
  std::int64_t highest;

  std::size_t in(const Limits& limits) const {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(limits.integer_or(name, standard), 0, highest));
  }
};

// Cuts a byte stream into payloads. After a fault or the end, every call fails.
class Framer {
 public:
  // The view lasts for the call. A fault from the handler fails the stream.
  using Handler = std::function<std::optional<Fault>(std::string_view payload)>;

  virtual ~Framer() = default;
  // The offset of a fault counts from the start of the stream.
  virtual std::optional<Fault> push(std::string_view chunk, const Handler& handle) = 0;
  virtual std::optional<Fault> end() = 0;
};

// What a run of bytes means.
struct Annotation {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::size_t depth = 0;
  std::string note;
};

// One codec of a protocol. A stream layer has a framer, and decodes its payloads; a whole layer
// decodes its input as one payload.
class Layer {
 public:
  using TextSink = std::function<void(std::string_view)>;
  using AnnotationSink = std::function<void(Annotation)>;

  virtual ~Layer() = default;

  virtual std::string_view name() const = 0;
  virtual std::span<const LimitSpec> limits() const { return {}; }
  // The longest payload that can be valid.
  virtual std::size_t max_payload(const Limits& limits) const = 0;
  // Null for a whole layer.
  virtual std::unique_ptr<Framer> framer(const Limits& /*limits*/) const { return nullptr; }
  // The rule that a stream decoder breaks if it is right only for some chunkings. Every stream
  // layer has one.
  virtual std::string_view chunking_rule() const { return {}; }
  // The payload with its framing.
  virtual Bytes frame(std::string_view payload) const { return Bytes(payload); }
  bool is_stream() const { return !chunking_rule().empty(); }

  virtual Result<Value> decode(std::string_view payload, const Limits& limits) const = 0;
  // The same verdict as decode; a layer can give it without building the value.
  virtual std::optional<Fault> validate(std::string_view payload, const Limits& limits) const;
  // Writes a valid payload as one line of readable JSON, without the newline.
  virtual void print(std::string_view payload, const Limits& limits, const TextSink& write) const;
  // Describes the wire bytes, framing included, in order and as far as they make sense.
  virtual void annotate(std::string_view wire, const Limits& limits,
                        const AnnotationSink& note) const;

  // Both give wire bytes, framing included.
  virtual Result<Bytes> encode(const Value& value, const Limits& limits) const = 0;
  virtual Bytes encode_unchecked(const Value& value) const = 0;
  // Whether `actual` differs from the right encoding only in what the protocol leaves free.
  virtual bool same_encoding(std::string_view expected, std::string_view actual) const = 0;

  // The layer through which adapters pass deep and huge values, if any.
  virtual const Layer* carrier() const { return nullptr; }
};

// A handler that decodes each payload into `values`. Its arguments must outlive it.
Framer::Handler collect_values(const Layer& layer, const Limits& limits, Value::Array& values);

// The values of a complete input: the one value of a whole layer, or all those of a stream.
Result<Value::Array> decode_all(const Layer& layer, std::string_view wire, const Limits& limits);

// The first fault of a complete input, found without building its values.
std::optional<Fault> validate_all(const Layer& layer, std::string_view wire, const Limits& limits);

// Every limit of the layer at its highest.
Limits highest_limits(const Layer& layer);

}  // namespace wireproof

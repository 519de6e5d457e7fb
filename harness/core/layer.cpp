#include "harness/core/layer.h"

#include <algorithm>

#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

std::optional<Fault> for_each_payload(const Layer& layer, std::string_view wire,
                                      const Limits& limits, const Framer::Handler& handle) {
  const std::unique_ptr<Framer> framer = layer.framer(limits);
  if (!framer) return handle(wire);
  if (std::optional<Fault> fault = framer->push(wire, handle)) return fault;
  return framer->end();
}

}  // namespace

std::optional<Fault> Layer::validate(std::string_view payload, const Limits& limits) const {
  Result<Value> value = decode(payload, limits);
  if (value) return std::nullopt;
  return std::move(value.error());
}

void Layer::print(std::string_view payload, const Limits& limits, const TextSink& write) const {
  write(to_json(decode(payload, limits).value_or(Value())));
}

// Suits a text protocol: rows of bytes beside their characters.
void Layer::annotate(std::string_view wire, const Limits& /*limits*/,
                     const AnnotationSink& note) const {
  constexpr std::size_t kRowBytes = 12;
  for (std::size_t offset = 0; offset < wire.size();) {
    std::size_t length = 0;
    while (length < kRowBytes && offset + length < wire.size()) {
      length += std::max<std::size_t>(utf8_sequence_length(wire.substr(offset + length)), 1);
    }
    std::string characters(wire.substr(offset, length));
    std::ranges::replace(characters, '\n', ' ');
    note({offset, length, 0, std::move(characters)});
    offset += length;
  }
}

Framer::Handler collect_values(const Layer& layer, const Limits& limits, Value::Array& values) {
  return [&](std::string_view payload) -> std::optional<Fault> {
    Result<Value> value = layer.decode(payload, limits);
    if (!value) return std::move(value.error());
    values.push_back(std::move(*value));
    return std::nullopt;
  };
}

Result<Value::Array> decode_all(const Layer& layer, std::string_view wire, const Limits& limits) {
  Value::Array values;
  if (auto fault = for_each_payload(layer, wire, limits, collect_values(layer, limits, values))) {
    return std::unexpected(std::move(*fault));
  }
  return values;
}

std::optional<Fault> validate_all(const Layer& layer, std::string_view wire, const Limits& limits) {
  return for_each_payload(layer, wire, limits, [&](std::string_view payload) {
    return layer.validate(payload, limits);
  });
}

Limits highest_limits(const Layer& layer) {
  Limits limits = Value::map();
  for (const LimitSpec& limit : layer.limits()) limits.set(limit.name, limit.highest);
  return limits;
}

}  // namespace wireproof

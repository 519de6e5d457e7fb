#include "fuzzers/generators/pi_cbor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fuzzers/generators/pi_items.h"
#include "fuzzers/generators/values.h"
#include "harness/core/text.h"
#include "harness/pi/layers.h"
#include "harness/pi/limits.h"

namespace wireproof::generators {
namespace {

constexpr std::string_view kBytesRule = "pi.cbor.bytes";

bool holds_bytes(const Value& value) {
  return value.is_bytes() || std::ranges::any_of(value.items(), holds_bytes) ||
         std::ranges::any_of(value.entries(), holds_bytes, &Value::Entry::value);
}

// A codec without byte strings is blamed for that, and not for what else the vector is about.
void blame_first(std::vector<std::string>& rules, std::string_view rule) {
  rules.emplace(rules.begin() + (rules.front() == kBytesRule ? 1 : 0), rule);
}

std::size_t longest_container(const Value& value) {
  std::size_t longest = value.items().size() + value.entries().size();
  for (const Value& item : value.items()) longest = std::max(longest, longest_container(item));
  for (const Value::Entry& entry : value.entries()) {
    longest = std::max(longest, longest_container(entry.value));
  }
  return longest;
}

Sample plain_cbor(Choices& choices) {
  Sample sample{.value = random_value(choices, {.byte_strings = choices.one_in(3)})};
  sample.label = label_cbor_item(pi::cbor_layer(), sample.value);
  return sample;
}

Sample long_headed_cbor(Choices& choices) {
  Sample sample = plain_cbor(choices);
  sample.wire = write_long_heads(choices, sample.value);
  // A float has one width, and is longer only than the integer that it equals.
  if (sample.value.kind() != Value::Kind::real &&
      sample.wire != pi::cbor_layer().encode_unchecked(sample.value)) {
    blame_first(sample.label.rules, "pi.cbor.long-heads");
    sample.label.reason = "The item is valid, though not in its shortest form.";
  }
  return sample;
}

Sample broken_cbor(Choices& choices) {
  Sample sample = plain_cbor(choices);
  break_cbor(choices, sample, sample.value);
  return sample;
}

// Sets the limit near the value's `amount`. It is never 0, which many libraries take for "default".
Sample near_limit(Choices& choices, Value value, const LimitSpec& limit, std::string rule,
                  std::size_t amount) {
  const std::size_t distance = choices.one_in(3) ? choices.size(amount) : 0;
  Sample sample{.valid = amount < 2 || !choices.one_in(2), .value = std::move(value)};
  const std::size_t allowed = sample.valid
                                  ? std::clamp<std::size_t>(amount + distance, 1, limit.highest)
                                  : amount - 1 - std::min(distance, amount - 2);
  set_limit(sample.limits, limit, allowed);
  sample.label = {
      {std::move(rule)},
      fmt::format("The value needs a {} of {}, and has {}.", limit.name, amount, allowed)};
  return sample;
}

Sample deep_cbor(Choices& choices) {
  Value value = random_value(choices, {.most_depth = 2});
  const std::size_t own_depth = measure(value).depth;
  const std::size_t depth =
      choices.one_in(3) ? choices.between(64, 65) : 2 + choices.size(choices.within_room(510));
  value = nest_randomly(choices, std::move(value), depth - own_depth);
  return near_limit(choices, std::move(value), pi::kMaxDepth, "pi.cbor.depth", depth);
}

Sample wide_cbor(Choices& choices) {
  Value value = nest_randomly(choices, random_value(choices), 1);
  const std::size_t length = longest_container(value);
  return near_limit(choices, std::move(value), pi::kMaxContainerLength, "pi.cbor.container-length",
                    length);
}

Sample sized_cbor(Choices& choices) {
  Value value = random_value(choices);
  const std::size_t size = pi::cbor_layer().encode_unchecked(value).size();
  return near_limit(choices, std::move(value), pi::kMaxByteLength, "pi.cbor.byte-length", size);
}

constexpr std::array kCborSamples = {plain_cbor,  plain_cbor,  long_headed_cbor,
                                     broken_cbor, broken_cbor, broken_cbor,
                                     deep_cbor,   wide_cbor,   sized_cbor};

}  // namespace

Label label_cbor_item(const Layer& /*layer*/, const Value& value) {
  constexpr std::array<std::string_view, 8> kRuleByKind = {
      "simple", "simple", "safe-integer", "one-number-type",
      "utf8",   "bytes",  "single-item",  "map-keys"};
  const Value::Kind kind = holds_bytes(value) ? Value::Kind::bytes : value.kind();
  return {{fmt::format("pi.cbor.{}", kRuleByKind.at(static_cast<std::size_t>(kind)))},
          fmt::format("The item is {}, and breaks no rule.", describe_kind(value))};
}

void add_cbor_encoder_rule(Vector& vector) {
  if (vector.verdict == Verdict::reject) {
    vector.rules.insert(vector.rules.begin(), "pi.cbor.encode-refuses");
    return;
  }
  const char* rule = vector.value->is_number() ? "pi.cbor.encode-shortest" : "pi.cbor.encode-keeps";
  if (vector.limits.entries().empty()) {
    blame_first(vector.rules, rule);
  } else {
    vector.rules.emplace_back(rule);
  }
}

Vector generate_cbor_vector(Choices& choices, const Layer& layer) {
  Sample sample = choices.pick(kCborSamples)(choices);
  const bool encodes = !sample.wire && choices.one_in(2);
  Vector vector = start_vector(layer, encodes ? Operation::encode : Operation::decode, sample);
  if (!encodes || sample.valid) {
    vector.bytes = sample.wire ? std::move(*sample.wire) : layer.encode_unchecked(sample.value);
  }
  if (encodes || sample.valid) vector.value = std::move(sample.value);
  return vector;
}

}  // namespace wireproof::generators

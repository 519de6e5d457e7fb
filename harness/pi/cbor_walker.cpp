#include "harness/pi/cbor_walker.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace wireproof::pi {

// Sorting stays O(n log n) even for keys whose hashes were made to collide.
bool CborWalker::check_distinct(std::vector<KeyRecord>& keys) {
  std::sort(keys.begin(), keys.end(), [](const KeyRecord& left, const KeyRecord& right) {
    if (left.hash != right.hash) return left.hash < right.hash;
    return std::tie(left.text, left.offset) < std::tie(right.text, right.offset);
  });
  std::size_t first_repeat = bytes_.size();
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (keys[i].hash == keys[i - 1].hash && keys[i].text == keys[i - 1].text) {
      first_repeat = std::min(first_repeat, keys[i].offset);
    }
  }
  return first_repeat == bytes_.size() || fail(Problem::duplicate_key, first_repeat);
}

Fault CborWalker::describe_problem() const {
  const auto fault = [&](std::string_view rule, std::string message) {
    return Fault{rule, problem_offset_, std::move(message)};
  };
  switch (problem_) {
    case Problem::cut_short:
      return fault("pi.cbor.single-item", "the input ends before the item does");
    case Problem::trailing_bytes:
      return fault("pi.cbor.single-item", "bytes follow the item");
    case Problem::indefinite:
      return fault("pi.cbor.definite", "an indefinite length, or a break");
    case Problem::reserved_head:
      return fault("pi.cbor.definite", "reserved additional information");
    case Problem::tag:
      return fault("pi.cbor.no-tags", "a tag");
    case Problem::simple:
      return fault("pi.cbor.simple", "not false, true, null or a float64");
    case Problem::unsafe_integer:
      return fault("pi.cbor.safe-integer", "an integer outside ±(2^53−1)");
    case Problem::not_finite:
      return fault("pi.cbor.finite", "NaN or an infinity");
    case Problem::bad_utf8:
      return fault("pi.cbor.utf8", "text that is not UTF-8");
    case Problem::key_not_text:
      return fault("pi.cbor.map-keys", "a key that is not text");
    case Problem::duplicate_key:
      return fault("pi.cbor.map-keys", "a key that the map already has");
    case Problem::too_deep:
      return fault("pi.cbor.depth", fmt::format("an item deeper than {}", limits_.max_depth));
    case Problem::container_too_long:
      return fault("pi.cbor.container-length",
                   fmt::format("a container longer than {}", limits_.max_container_length));
    default:
      return fault("pi.cbor.byte-length",
                   fmt::format("{} longer than {}",
                               problem_ == Problem::string_too_long ? "a string" : "an item",
                               counted(limits_.max_byte_length, "byte")));
  }
}

}  // namespace wireproof::pi

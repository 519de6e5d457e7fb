#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "harness/core/error.h"
#include "harness/core/text.h"
#include "harness/pi/byte_reader.h"
#include "harness/pi/cbor_item.h"
#include "harness/pi/limits.h"

namespace wireproof::pi {

// The strict decoder. It checks every pi.cbor rule in one pass and tells a sink what it finds, so
// validating, decoding, printing and annotating all share it.
class CborWalker {
 public:
  CborWalker(std::string_view bytes, const CborLimits& limits)
      : bytes_(bytes), reader_(bytes), limits_(limits) {}

  template <class Sink>
  std::optional<Fault> walk(Sink sink) {
    if (bytes_.size() > limits_.max_byte_length) {
      fail(Problem::input_too_long, limits_.max_byte_length);
    } else if (read_item(0, sink)) {
      if (reader_.remaining() == 0) return std::nullopt;
      fail(Problem::trailing_bytes, reader_.offset());
    }
    return describe_problem();
  }

 private:
  enum class Problem : std::uint8_t {
    cut_short,
    trailing_bytes,
    indefinite,
    reserved_head,
    tag,
    simple,
    unsafe_integer,
    not_finite,
    bad_utf8,
    key_not_text,
    duplicate_key,
    too_deep,
    container_too_long,
    string_too_long,
    input_too_long,
  };

  struct Head {
    std::size_t offset;
    Major major;
    std::uint8_t info;
    std::uint64_t argument;
  };

  struct KeyRecord {
    std::size_t hash;
    std::size_t offset;
    std::string_view text;
  };

  // Up to here, comparing each key with those before it beats sorting.
  static constexpr std::size_t kSmallMap = 12;

  // Always false, so that callers can return it.
  bool fail(Problem problem, std::size_t offset) {
    problem_ = problem;
    problem_offset_ = offset;
    return false;
  }
  Fault describe_problem() const;
  bool check_distinct(std::vector<KeyRecord>& keys);

  template <class Unsigned>
  bool read_argument(Head& head) {
    Unsigned argument = 0;
    if (!reader_.read_big_endian(argument)) return fail(Problem::cut_short, bytes_.size());
    head.argument = argument;
    return true;
  }

  [[gnu::always_inline]] bool read_head(Head& head) {
    std::uint8_t initial = 0;
    head.offset = reader_.offset();
    if (!reader_.read_big_endian(initial)) return fail(Problem::cut_short, bytes_.size());
    head.major = static_cast<Major>(initial >> 5U);
    head.info = initial & kIndefinite;
    head.argument = head.info;
    if (head.info < kOneByte) return true;
    if (head.info > kEightBytes) {
      return fail(head.info == kIndefinite ? Problem::indefinite : Problem::reserved_head,
                  head.offset);
    }
    if (head.info == kOneByte) return read_argument<std::uint8_t>(head);
    if (head.info == kTwoBytes) return read_argument<std::uint16_t>(head);
    if (head.info == kFourBytes) return read_argument<std::uint32_t>(head);
    return read_argument<std::uint64_t>(head);
  }

  CborItem item(const Head& head, Value::Kind kind, std::uint64_t bits,
                std::string_view data = {}) const {
    return {kind, head.offset, reader_.offset(), bits, data};
  }

  [[gnu::always_inline]] bool read_string(const Head& head, std::string_view& data) {
    if (reader_.read_bytes(head.argument, data)) return true;
    if (head.argument > limits_.max_byte_length) return fail(Problem::string_too_long, head.offset);
    return fail(Problem::cut_short, bytes_.size());
  }

  [[gnu::always_inline]] bool read_text(const Head& head, std::string_view& text) {
    if (!read_string(head, text)) return false;
    if (reader_.last_are_short_ascii(text.size()) || is_utf8(text)) return true;
    return fail(Problem::bad_utf8, reader_.offset() - text.size() + first_invalid_utf8(text));
  }

  template <class Sink>
  [[gnu::always_inline]] bool read_item(std::size_t depth, Sink sink) {
    Head head{};
    std::string_view data;
    if (!read_head(head)) return false;
    switch (head.major) {
      case Major::positive:
        if (head.argument > kMaxSafeInteger) return fail(Problem::unsafe_integer, head.offset);
        sink.visit(item(head, Value::Kind::integer, head.argument));
        return true;
      case Major::negative:
        if (head.argument >= kMaxSafeInteger) return fail(Problem::unsafe_integer, head.offset);
        sink.visit(item(head, Value::Kind::integer, ~head.argument));
        return true;
      case Major::bytes:
        if (!read_string(head, data)) return false;
        sink.visit(item(head, Value::Kind::bytes, 0, data));
        return true;
      case Major::text:
        if (!read_text(head, data)) return false;
        sink.visit(item(head, Value::Kind::text, 0, data));
        return true;
      case Major::array:
        return open_container(head, Value::Kind::array, depth, sink) &&
               read_elements(head.argument, depth + 1, sink);
      case Major::map:
        return open_container(head, Value::Kind::map, depth, sink) &&
               (head.argument <= kSmallMap ? read_few_members(head.argument, depth + 1, sink)
                                           : read_many_members(head.argument, depth + 1, sink));
      case Major::tag:
        return fail(Problem::tag, head.offset);
      default:
        return read_simple(head, sink);
    }
  }

  template <class Sink>
  [[gnu::always_inline]] bool read_simple(const Head& head, Sink sink) {
    if (head.info == kNull) {
      sink.visit(item(head, Value::Kind::null, 0));
    } else if (head.info == kFalse || head.info == kTrue) {
      sink.visit(item(head, Value::Kind::boolean, head.info - kFalse));
    } else if (head.info == kEightBytes) {
      const auto real = std::bit_cast<double>(head.argument);
      if (!std::isfinite(real)) return fail(Problem::not_finite, head.offset);
      // Every float64 this large is integral.
      if (std::abs(real) > kMaxSafeInteger) return fail(Problem::unsafe_integer, head.offset);
      const auto whole = static_cast<std::int64_t>(real);
      const bool integral =
          std::bit_cast<std::uint64_t>(static_cast<double>(whole)) == head.argument;
      sink.visit(integral ? item(head, Value::Kind::integer, static_cast<std::uint64_t>(whole))
                          : item(head, Value::Kind::real, head.argument));
    } else {
      return fail(Problem::simple, head.offset);
    }
    return true;
  }

  template <class Sink>
  [[gnu::always_inline]] bool open_container(const Head& head, Value::Kind kind, std::size_t depth,
                                             Sink sink) {
    if (head.argument > limits_.max_container_length) {
      return fail(Problem::container_too_long, head.offset);
    }
    sink.visit(item(head, kind, head.argument, reader_.rest()));
    return depth < limits_.max_depth || head.argument == 0 ||
           fail(Problem::too_deep, reader_.offset());
  }

  template <class Sink>
  [[gnu::noinline]] bool read_elements(std::size_t count, std::size_t depth, Sink sink) {
    for (std::size_t i = 0; i < count; ++i) {
      if (!read_item(depth, sink.element(i))) return false;
    }
    sink.close(Value::Kind::array);
    return true;
  }

  template <class Sink>
  [[gnu::always_inline]] bool read_members(std::size_t count, std::size_t depth, Sink sink,
                                           const auto& admit_key) {
    for (std::size_t i = 0; i < count; ++i) {
      Head head{};
      std::string_view key;
      if (!read_head(head)) return false;
      if (head.major == Major::tag) return fail(Problem::tag, head.offset);
      if (head.major != Major::text) return fail(Problem::key_not_text, head.offset);
      if (!read_text(head, key)) return false;
      if (!admit_key(i, head.offset, key)) return fail(Problem::duplicate_key, head.offset);
      if (!read_item(depth, sink.member(i, item(head, Value::Kind::text, 0, key)))) return false;
    }
    sink.close(Value::Kind::map);
    return true;
  }

  template <class Sink>
  [[gnu::noinline]] bool read_few_members(std::size_t count, std::size_t depth, Sink sink) {
    // Left unset: clearing them would cost more than a small map's whole walk.
    std::array<const char*, kSmallMap> starts;  // NOLINT(*-member-init)
    std::array<std::size_t, kSmallMap> sizes;   // NOLINT(*-member-init)
    return read_members(
        count, depth, sink, [&](std::size_t index, std::size_t, std::string_view key) {
          for (std::size_t i = 0; i < index; ++i) {
            if (sizes[i] == key.size() && (key.empty() || *starts[i] == key.front()) &&
                std::string_view(starts[i], sizes[i]) == key) {
              return false;
            }
          }
          starts[index] = key.data();
          sizes[index] = key.size();
          return true;
        });
  }

  template <class Sink>
  [[gnu::noinline]] bool read_many_members(std::size_t count, std::size_t depth, Sink sink) {
    std::vector<KeyRecord> keys;
    const bool valid = read_members(
        count, depth, sink, [&](std::size_t, std::size_t offset, std::string_view key) {
          keys.push_back({std::hash<std::string_view>()(key), offset, key});
          return true;
        });
    // A duplicate among the keys read so far lies before any other fault.
    return check_distinct(keys) && valid;
  }

  std::string_view bytes_;
  ByteReader reader_;
  CborLimits limits_;
  Problem problem_ = Problem::cut_short;
  std::size_t problem_offset_ = 0;
};

}  // namespace wireproof::pi

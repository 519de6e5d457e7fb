#include "harness/pi/cbor.h"

#include "harness/pi/cbor_walker.h"

namespace wireproof::pi {
namespace {

constexpr std::size_t kLongestHead = 9;

// Writes into a buffer that it grows ahead of itself, so a head costs one check and two stores.
class CborWriter {
 public:
  explicit CborWriter(Bytes& out) : out_(out), size_(out.size()) {}
  CborWriter(const CborWriter&) = delete;
  CborWriter& operator=(const CborWriter&) = delete;
  ~CborWriter() { out_.resize(size_); }

  void write_head(Major major, std::uint64_t argument, std::size_t width = 0) {
    char* const head = room_for(kLongestHead);
    const auto high_bits = static_cast<std::uint8_t>(static_cast<unsigned>(major) << 5U);
    if (argument < kOneByte && width == 0) {
      head[0] = static_cast<char>(high_bits | argument);
      size_ += 1;
      return;
    }
    width = std::bit_ceil(std::max<std::size_t>(width, (std::bit_width(argument) + 7) / 8));
    head[0] = static_cast<char>(high_bits | (kOneByte + std::countr_zero(width)));
    argument <<= 8 * (sizeof argument - width);
    if constexpr (std::endian::native == std::endian::little) argument = std::byteswap(argument);
    std::memcpy(head + 1, &argument, sizeof argument);
    size_ += 1 + width;
  }

  [[gnu::always_inline]] void write(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::null:
        write_head(Major::simple, kNull);
        break;
      case Value::Kind::boolean:
        write_head(Major::simple, value.is_true() ? kTrue : kFalse);
        break;
      case Value::Kind::integer:
        write_integer(value.integer());
        break;
      case Value::Kind::real:
        write_real(value.number());
        break;
      case Value::Kind::text:
        write_string(Major::text, value.text());
        break;
      case Value::Kind::bytes:
        write_string(Major::bytes, value.bytes());
        break;
      case Value::Kind::array:
        write_array(value.items());
        break;
      case Value::Kind::map:
        write_map(value.entries());
        break;
    }
  }

 private:
  char* room_for(std::size_t count) {
    constexpr std::size_t kLeast = 256;
    if (out_.size() - size_ < count) [[unlikely]] {
      out_.resize_and_overwrite(std::max({size_ + count + kLeast, 2 * size_}),
                                [](char* /*bytes*/, std::size_t size) { return size; });
    }
    return out_.data() + size_;
  }

  void write_integer(std::int64_t integer) {
    const auto bits = static_cast<std::uint64_t>(integer);
    write_head(integer < 0 ? Major::negative : Major::positive, integer < 0 ? ~bits : bits);
  }

  void write_real(double real) {
    const bool negative_zero = real == 0 && std::signbit(real);
    if (std::abs(real) <= kMaxSafeInteger && real == std::trunc(real) && !negative_zero) {
      write_integer(static_cast<std::int64_t>(real));
    } else {
      write_head(Major::simple, std::bit_cast<std::uint64_t>(real), sizeof real);
    }
  }

  void write_string(Major major, std::string_view data) {
    write_head(major, data.size());
    std::memcpy(room_for(data.size()), data.data(), data.size());
    size_ += data.size();
  }

  [[gnu::noinline]] void write_array(const Value::Array& items) {
    write_head(Major::array, items.size());
    for (const Value& item : items) write(item);
  }

  [[gnu::noinline]] void write_map(const Value::Map& entries) {
    write_head(Major::map, entries.size());
    for (const auto& [key, member] : entries) {
      write_string(Major::text, key);
      write(member);
    }
  }

  Bytes& out_;
  std::size_t size_;
};

}  // namespace

std::optional<Fault> validate_cbor(std::string_view bytes, const CborLimits& limits) {
  return CborWalker(bytes, limits).walk(IgnoreSink{});
}

Result<Value> decode_cbor(std::string_view bytes, const CborLimits& limits) {
  Result<Value> value;
  if (auto fault = CborWalker(bytes, limits).walk(ValueSink{&*value})) {
    value = std::unexpected(std::move(*fault));
  }
  return value;
}

Result<Bytes> encode_cbor(const Value& value, const CborLimits& limits) {
  Bytes bytes;
  append_cbor(bytes, value);
  if (auto fault = validate_cbor(bytes, limits)) return std::unexpected(std::move(*fault));
  return bytes;
}

void append_cbor(Bytes& out, const Value& value) { CborWriter(out).write(value); }

void append_cbor_head(Bytes& out, Major major, std::uint64_t argument, std::size_t width) {
  CborWriter(out).write_head(major, argument, width);
}

}  // namespace wireproof::pi

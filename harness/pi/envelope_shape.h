#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "harness/core/error.h"
#include "harness/core/event.h"
#include "harness/pi/cbor_item.h"

namespace wireproof::pi {

// Every key that any envelope has.
enum class Key : std::uint8_t {
  type,
  version,
  id,
  target,
  call,
  server_id,
  error,
  ok,
  result,
  subscription_id,
  update,
  attachment,
  session_id,
  attachment_id,
  code,
  message,
  unknown,
};

constexpr std::array<std::string_view, 16> kKeyNames = {
    "type",      "version",      "id",     "target",         "call",   "serverId",
    "error",     "ok",           "result", "subscriptionId", "update", "attachment",
    "sessionId", "attachmentId", "code",   "message"};

// The members of one map, without their contents.
class Members {
 public:
  // The items stay unset: `present_` says which may be read.
  Members() {}  // NOLINT(*-member-init,*-equals-default)

  CborItem& add(const CborItem& key) {
    const std::size_t index = index_of(key.data, std::make_index_sequence<kKeyNames.size()>());
    if (index == kKeyNames.size() && !has(Key::unknown)) unknown_key_ = key;
    present_ |= 1U << index;
    return items_[index];
  }

  std::uint32_t present() const { return present_; }
  bool has(Key key) const { return (present_ >> static_cast<unsigned>(key) & 1U) != 0; }
  const CborItem& operator[](Key key) const { return items_[static_cast<std::size_t>(key)]; }
  const CborItem& unknown_key() const { return unknown_key_; }

 private:
  // Unrolled, so that the compiler can switch on the length and compare whole words.
  template <std::size_t... kIndices>
  static std::size_t index_of(std::string_view name, std::index_sequence<kIndices...> /*all*/) {
    std::size_t index = kKeyNames.size();
    static_cast<void>(((name == kKeyNames[kIndices] && (index = kIndices, true)) || ...));
    return index;
  }

  std::uint32_t present_ = 0;
  CborItem unknown_key_;
  std::array<CborItem, kKeyNames.size() + 1> items_;
};

// What the schema needs to know of a message: its top two levels, and any byte string.
struct EnvelopeShape {
  EnvelopeShape() {}  // NOLINT(*-member-init,*-equals-default): see Members

  CborItem root;
  Members top;
  Members nested;  // of target, error or attachment; a valid message has at most one
  std::optional<std::size_t> byte_string_offset;

  // Only after a walk that found no CBOR fault.
  std::optional<Fault> check(Side from) const;
};

struct PayloadSink {
  EnvelopeShape* shape;

  void visit(const CborItem& item) const {
    if (item.kind == Value::Kind::bytes && !shape->byte_string_offset) {
      shape->byte_string_offset = item.offset;
    }
  }
  PayloadSink element(std::size_t /*index*/) const { return *this; }
  PayloadSink member(std::size_t /*index*/, const CborItem& /*key*/) const { return *this; }
  void close(Value::Kind /*kind*/) const {}
};

// Fills in an EnvelopeShape from the item at depth kLevel.
template <int kLevel>
struct ShapeSink : PayloadSink {
  CborItem* slot;  // null where the schema does not look

  void visit(const CborItem& item) const {
    PayloadSink::visit(item);
    if (slot != nullptr) *slot = item;
  }

  auto member(std::size_t /*index*/, const CborItem& key) const {
    if constexpr (kLevel == 0) {
      return ShapeSink<1>{{shape}, &shape->top.add(key)};
    } else if constexpr (kLevel == 1) {
      const Members& top = shape->top;
      const bool has_schema =
          slot == &top[Key::target] || slot == &top[Key::error] || slot == &top[Key::attachment];
      return ShapeSink<2>{{shape}, has_schema ? &shape->nested.add(key) : nullptr};
    } else {
      return PayloadSink{shape};
    }
  }
};

inline ShapeSink<0> sink_for(EnvelopeShape& shape) { return {{&shape}, &shape.root}; }

}  // namespace wireproof::pi

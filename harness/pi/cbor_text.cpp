#include "harness/pi/cbor_text.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/pi/cbor.h"
#include "harness/pi/cbor_walker.h"

namespace wireproof::pi {
namespace {

void append_scalar(std::string& out, const CborItem& item) {
  if (item.kind == Value::Kind::text) return append_json_text(out, item.data);
  Value scalar;
  ValueSink{&scalar}.visit(item);
  append_json(out, scalar);
}

struct PrintBuffer {
  std::string text;
  const Layer::TextSink& write;

  void separate(std::size_t index) {
    constexpr std::size_t kFlushAt = 64U << 10U;
    if (index > 0) text += ',';
    if (text.size() < kFlushAt) return;
    write(text);
    text.clear();
  }
};

struct PrintSink {
  PrintBuffer* buffer;

  [[gnu::always_inline]] void visit(const CborItem& item) const {
    if (item.kind < Value::Kind::array) return append_scalar(buffer->text, item);
    buffer->text += item.kind == Value::Kind::array ? '[' : '{';
  }
  PrintSink element(std::size_t index) const {
    buffer->separate(index);
    return *this;
  }
  PrintSink member(std::size_t index, const CborItem& key) const {
    buffer->separate(index);
    append_json_text(buffer->text, key.data);
    buffer->text += ':';
    return *this;
  }
  void close(Value::Kind kind) const { buffer->text += kind == Value::Kind::array ? ']' : '}'; }
};

struct TagKeySink {
  bool* found;

  void visit(const CborItem& /*item*/) const {}
  TagKeySink element(std::size_t /*index*/) const { return *this; }
  TagKeySink member(std::size_t /*index*/, const CborItem& key) const {
    *found |= is_notation_tag(key.data);
    return *this;
  }
  void close(Value::Kind /*kind*/) const {}
};

std::string describe_item(const CborItem& item) {
  constexpr std::size_t kMostShown = 48;
  if (item.kind == Value::Kind::array) return fmt::format("array of {}", item.bits);
  if (item.kind == Value::Kind::map) return fmt::format("map of {}", item.bits);
  if (item.kind == Value::Kind::bytes) return fmt::format("byte string of {}", item.data.size());
  CborItem shown = item;
  const std::string start = abbreviate(item.data, kMostShown);
  shown.data = start;
  std::string text;
  append_scalar(text, shown);
  return text;
}

struct AnnotateSink {
  const Layer::AnnotationSink* note;
  std::size_t origin;
  std::size_t depth;

  void visit(const CborItem& item, std::string_view suffix = {}) const {
    (*note)(
        {origin + item.offset, item.end - item.offset, depth, describe_item(item).append(suffix)});
  }
  AnnotateSink element(std::size_t /*index*/) const { return {note, origin, depth + 1}; }
  AnnotateSink member(std::size_t index, const CborItem& key) const {
    element(index).visit(key, ":");
    return {note, origin, depth + 2};
  }
  void close(Value::Kind /*kind*/) const {}
};

}  // namespace

void print_cbor(std::string_view bytes, const CborLimits& limits, const Layer::TextSink& write) {
  // A map with a key such as "$bytes" is written in another form, from its first bracket on.
  bool has_tag_key = false;
  if (bytes.contains('$')) CborWalker(bytes, limits).walk(TagKeySink{&has_tag_key});
  if (has_tag_key) return write(to_json(decode_cbor(bytes, limits).value_or(Value())));
  PrintBuffer buffer{{}, write};
  CborWalker(bytes, limits).walk(PrintSink{&buffer});
  write(buffer.text);
}

void annotate_cbor(std::string_view bytes, const CborLimits& limits, std::size_t origin,
                   const Layer::AnnotationSink& note) {
  CborWalker(bytes, limits).walk(AnnotateSink{&note, origin, 0});
}

}  // namespace wireproof::pi

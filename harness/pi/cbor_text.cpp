#include "harness/pi/cbor_text.h"

#include <fmt/core.h>

#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/pi/cbor_walker.h"

namespace wireproof::pi {
namespace {

void append_scalar(std::string& out, const CborItem& item) {
  if (item.kind == Value::Kind::text) return append_json_text(out, item.data);
  Value scalar;
  ValueSink{&scalar}.visit(item);
  append_json(out, scalar);
}

// A map with a key such as "$bytes" is written in another form, from its first bracket on. So a
// first walk marks where such maps start.
struct Printing {
  const Layer::TextSink& write;
  std::string text{};
  std::vector<bool> starts_tagged_map{};
  std::vector<std::size_t> open_maps{};  // the offset of the latest, at each depth

  void note_map(std::size_t depth, std::size_t offset) {
    open_maps.resize(depth + 1);
    open_maps[depth] = offset;
  }
  bool is_tagged(std::size_t depth) const {
    return !starts_tagged_map.empty() && starts_tagged_map[open_maps[depth]];
  }

  void separate(std::size_t index) {
    constexpr std::size_t kFlushAt = 64U << 10U;
    if (index > 0) text += ',';
    if (text.size() < kFlushAt) return;
    write(text);
    text.clear();
  }
};

struct TagKeySink {
  Printing* printing;
  std::size_t depth;

  void visit(const CborItem& item) const {
    if (item.kind == Value::Kind::map) printing->note_map(depth, item.offset);
  }
  TagKeySink element(std::size_t /*index*/) const { return {printing, depth + 1}; }
  TagKeySink member(std::size_t index, const CborItem& key) const {
    if (is_notation_tag(key.data)) printing->starts_tagged_map[printing->open_maps[depth]] = true;
    return element(index);
  }
  void close(Value::Kind /*kind*/) const {}
};

struct PrintSink {
  Printing* printing;
  std::size_t depth;

  [[gnu::always_inline]] void visit(const CborItem& item) const {
    if (item.kind < Value::Kind::array) return append_scalar(printing->text, item);
    printing->text += item.kind == Value::Kind::array ? '[' : '{';
    if (item.kind == Value::Kind::array || printing->starts_tagged_map.empty()) return;
    printing->note_map(depth, item.offset);
    if (printing->is_tagged(depth)) printing->text += R"("$map":[)";
  }
  PrintSink element(std::size_t index) const {
    printing->separate(index);
    return {printing, depth + 1};
  }
  PrintSink member(std::size_t index, const CborItem& key) const {
    const bool is_tagged = printing->is_tagged(depth);
    if (is_tagged && index > 0) printing->text += ']';
    printing->separate(index);
    if (is_tagged) printing->text += '[';
    append_json_text(printing->text, key.data);
    printing->text += is_tagged ? ',' : ':';
    return {printing, depth + 1};
  }
  [[gnu::always_inline]] void close(Value::Kind kind) const {
    if (kind == Value::Kind::map && printing->is_tagged(depth)) printing->text += "]]";
    printing->text += kind == Value::Kind::array ? ']' : '}';
  }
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
  Printing printing{write};
  if (mentions_notation_tag(bytes)) {
    printing.starts_tagged_map.resize(bytes.size());
    CborWalker(bytes, limits).walk(TagKeySink{&printing, 0});
  }
  CborWalker(bytes, limits).walk(PrintSink{&printing, 0});
  write(printing.text);
}

void annotate_cbor(std::string_view bytes, const CborLimits& limits, std::size_t origin,
                   const Layer::AnnotationSink& note) {
  CborWalker(bytes, limits).walk(AnnotateSink{&note, origin, 0});
}

}  // namespace wireproof::pi

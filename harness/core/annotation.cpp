#include "harness/core/annotation.h"

#include <fmt/core.h>

#include <deque>

#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kBytesInRow = 12;
constexpr std::size_t kDeepestIndent = 12;

std::string spaced_hex(std::string_view bytes) {
  std::string hex;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0) hex += ' ';
    if (i + 1 == kBytesInRow && bytes.size() > kBytesInRow) return hex + "..";
    append_hex(hex, bytes.substr(i, 1));
  }
  return hex;
}

}  // namespace

std::vector<AnnotatedRow> annotate_bytes(const Layer& layer, std::string_view wire,
                                         const Limits& limits, std::size_t most_rows) {
  const std::optional<Fault> fault = validate_all(layer, wire, limits);
  const std::size_t end = fault ? std::min(fault->offset, wire.size()) : wire.size();
  std::vector<AnnotatedRow> rows;
  std::deque<Annotation> last;
  std::size_t left_out = 0;
  std::size_t described = 0;
  const auto add_row = [&](const Annotation& annotation) {
    const std::string indent(2 * std::min(annotation.depth, kDeepestIndent), ' ');
    rows.push_back({annotation.offset,
                    spaced_hex(wire.substr(annotation.offset, annotation.length)),
                    indent + annotation.note});
  };
  layer.annotate(layer.is_stream() ? wire : wire.substr(0, end), limits,
                 [&](Annotation annotation) {
                   if (annotation.offset >= end) return;
                   annotation.length = std::min(annotation.length, end - annotation.offset);
                   described = annotation.offset + annotation.length;
                   if (rows.size() < most_rows / 2) return add_row(annotation);
                   last.push_back(std::move(annotation));
                   if (last.size() > most_rows / 2) {
                     last.pop_front();
                     ++left_out;
                   }
                 });
  if (left_out > 0)
    rows.push_back({.note = fmt::format("({} left out)", counted(left_out, "row"))});
  for (const Annotation& annotation : last) add_row(annotation);
  if (described < end) add_row({described, end - described, 0, counted(end - described, "byte")});
  if (fault) {
    rows.push_back({fault->offset, end == wire.size() ? "(end)" : spaced_hex(wire.substr(end)),
                    fmt::format("<- {} ({})", fault->message, fault->rule), true});
  }
  return rows;
}

std::string format_rows(const std::vector<AnnotatedRow>& rows) {
  std::size_t offset_width = 0;
  std::size_t hex_width = 0;
  for (const AnnotatedRow& row : rows) {
    offset_width = std::max(offset_width, std::to_string(row.offset).size());
    hex_width = std::max(hex_width, row.hex.size());
  }
  std::string text;
  for (const AnnotatedRow& row : rows) {
    text += fmt::format("{}{:>{}}  {:<{}}  {}", text.empty() ? "" : "\n",
                        row.hex.empty() ? "" : std::to_string(row.offset), offset_width, row.hex,
                        hex_width, printable(row.note));
  }
  return text;
}

}  // namespace wireproof

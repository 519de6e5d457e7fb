#include "fuzzers/inputs/codec_input.h"

#include <algorithm>

#include "harness/core/json.h"
#include "harness/mux/json_reader.h"

namespace wireproof::fuzz {

CodecInput CodecInput::of(const Vector& vector) {
  CodecInput input{vector.layer, vector.operation, vector.limits};
  if (vector.operation == Operation::encode) {
    input.bytes = write_item(item_of(*vector.value));
    return input;
  }
  input.bytes = vector.bytes.value_or("");
  for (const Step& step : vector.steps) {
    if (step.chunk) input.bytes += *step.chunk;
    input.cuts.push_back({input.bytes.size(), !step.chunk});
  }
  const bool fails = std::ranges::any_of(vector.steps, &Step::fails);
  if (!fails && !input.cuts.empty() && input.cuts.back().ends_stream) input.cuts.pop_back();
  if (input.cuts.size() == 1 && !input.cuts[0].ends_stream) input.cuts.clear();
  return input;
}

std::vector<FramePlace> CodecInput::frames() const {
  if (!is_stream()) return {{0, 0, bytes.size()}};
  std::vector<FramePlace> places;
  const std::size_t header = layer->frame("").size();
  std::size_t start = 0;
  layer->framer(highest_limits(*layer))->push(bytes, [&](std::string_view payload) {
    start += places.emplace_back(FramePlace{start, header, payload.size()}).size();
    return std::optional<Fault>();
  });
  return places;
}

void CodecInput::replace(std::size_t start, std::size_t length, std::string_view replacement) {
  bytes.replace(start, length, replacement);
  for (Cut& cut : cuts) {
    cut.offset = cut.offset >= start + length && cut.offset > start
                     ? cut.offset - length + replacement.size()
                     : std::min(cut.offset, start + replacement.size());
  }
}

bool CodecInput::is_json_text() const {
  return operation == Operation::decode && layer->carrier() == nullptr && !layer->is_stream();
}

std::optional<Item> CodecInput::item_at(const FramePlace& frame) const {
  const std::string_view payload = payload_at(frame);
  if (operation == Operation::encode || layer->carrier() != nullptr) return read_item(payload);
  if (!is_json_text()) return Item{.major = pi::Major::bytes, .bytes = Bytes(payload)};
  const Result<mux::JsonText> json = mux::read_json_text(payload);
  return json ? std::optional(item_of(json->value)) : std::nullopt;
}

void CodecInput::put_item(const FramePlace& frame, const Item& item) {
  if (operation == Operation::encode || layer->carrier() != nullptr) {
    put_payload(frame, write_item(item));
  } else if (!is_json_text()) {
    put_payload(frame, item.is_string() ? item.bytes : write_item(item));
  } else if (const std::optional<Value> value = value_of(item)) {
    put_payload(frame, to_json(*value, JsonStyle::plain));
  }
}

void CodecInput::put_payload(const FramePlace& frame, std::string_view payload) {
  replace(frame.start, frame.size(), frame.header > 0 ? layer->frame(payload) : Bytes(payload));
}

std::optional<Vector> CodecInput::bare_vector() const {
  Vector vector{.layer = layer, .operation = operation, .limits = limits};
  if (operation == Operation::encode) {
    if (const std::optional<Item> item = read_item(bytes)) vector.value = value_of(*item);
    return vector.value ? std::optional(std::move(vector)) : std::nullopt;
  }
  if (!is_stream()) {
    vector.bytes = bytes;
    return vector;
  }
  std::size_t start = 0;
  for (const Cut& cut : cuts) {
    if (cut.offset > start || !cut.ends_stream) {
      vector.steps.push_back({bytes.substr(start, cut.offset - start)});
    }
    if (cut.ends_stream) vector.steps.emplace_back();
    start = cut.offset;
  }
  if (start < bytes.size()) vector.steps.push_back({bytes.substr(start)});
  return vector;
}

}  // namespace wireproof::fuzz

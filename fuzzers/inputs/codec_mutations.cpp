#include <algorithm>

#include "fuzzers/generators/generators.h"
#include "fuzzers/generators/json_spelling.h"
#include "fuzzers/generators/pi_streams.h"
#include "fuzzers/inputs/codec_format.h"

namespace wireproof::fuzz {
namespace {

// Past this, an input only grows by chance.
constexpr std::size_t kLargestToGrow = 100'000;

// Of the frames, the last matters most: it is the one with a history.
FramePlace pick_frame(Choices& choices, const std::vector<FramePlace>& frames) {
  return choices.one_in(2) ? frames.back() : choices.pick(frames);
}

Item any_item_of(const CodecInput& input) {
  const std::vector<FramePlace> frames = input.frames();
  return frames.empty() ? Item() : input.item_at(frames[0]).value_or(Item());
}

bool mutate_tree(Choices& choices, CodecInput& input, const FramePlace& frame,
                 const CodecInput& other) {
  std::optional<Item> item = input.item_at(frame);
  if (!item) return false;
  const Item donor = any_item_of(other);
  mutate_item(choices, *item, donor);
  while (choices.one_in(4)) mutate_item(choices, *item, donor);
  const std::optional<Value> value = input.is_json_text() ? value_of(*item) : std::nullopt;
  if (value && choices.one_in(2) && measure(*value).parts < 1000) {
    input.put_payload(frame, generators::spell_json(choices, *value));
  } else {
    input.put_item(frame, *item);
  }
  return true;
}

// Gives the stream a history: earlier frames, all alike or of many sizes.
void add_frames(Choices& choices, CodecInput& input, const CodecInput& source) {
  const std::vector<FramePlace> frames = source.frames();
  if (frames.empty()) return;
  const bool varies = input.layer->carrier() == nullptr && choices.one_in(2);
  const std::size_t longest = choices.one_in(2) ? choices.size(30) : random_amount(choices, 20'000);
  const std::size_t count =
      choices.one_in(3) ? 1 + choices.below(4) : random_amount(choices, varies ? 300 : 1200);
  const std::size_t room =
      choices.within_room(choices.one_in(10) ? kLargestToGrow : kLargestToGrow / 8);
  Bytes added;
  for (std::size_t i = 0; i < count && added.size() < room; ++i) {
    const std::string_view payload = source.payload_at(choices.pick(frames));
    if (varies) {
      Bytes filler(choices.below(longest + 1), '\0');
      for (std::size_t at = 0; at < filler.size(); ++at)
        filler[at] = static_cast<char>((i + at) % 251);
      added += input.layer->frame(filler);
    } else if (!input.layer->validate(payload, {})) {
      added += input.layer->frame(payload);
    }
  }
  input.replace(choices.one_in(4) ? input.bytes.size() : 0, 0, added);
}

void sweep_frames(Choices& choices, CodecInput& input, const FramePlace& frame) {
  const std::optional<Item> item = input.item_at(frame);
  if (!item) return;
  CodecInput swept{input.layer};
  for (const Item& each : sweep_a_string(choices, *item)) {
    swept.put_item({swept.bytes.size(), frame.header, 0}, each);
  }
  input = std::move(swept);
}

// Around the ends of frames and headers: all of them, or a few.
std::vector<std::size_t> offsets_near_edges(Choices& choices, const std::vector<FramePlace>& frames,
                                            bool only_a_few) {
  std::vector<std::size_t> offsets;
  const std::size_t shift = choices.below(10);
  for (const FramePlace& frame : frames) {
    if (only_a_few && choices.below(frames.size()) > 1) continue;
    const std::size_t near = only_a_few ? choices.below(10) : shift;
    offsets.push_back(near < 7 ? frame.start + near : frame.start + frame.size() + 6 - near);
  }
  return offsets;
}

void mutate_payload(Choices& choices, CodecInput& input, const FramePlace& frame,
                    const CodecInput& other, const auto& tokens) {
  const bool as_bytes = input.operation == Operation::decode && choices.one_in(8);
  if (!as_bytes && mutate_tree(choices, input, frame, other)) return;
  Bytes payload(input.payload_at(frame));
  mutate_bytes(choices, payload, other.bytes, tokens);
  input.put_payload(frame, payload);
}

std::vector<std::size_t> random_cut_offsets(Choices& choices, const CodecInput& input) {
  const std::size_t size = input.bytes.size();
  std::vector<std::size_t> offsets;
  const std::size_t style = choices.below(6);
  if (style == 0) return generators::random_chunk_ends(choices, size);
  if (style == 1) {
    const std::size_t stride =
        (size / 1500) + std::max<std::size_t>(1, choices.one_in(2) ? choices.size(size)
                                                                   : random_amount(choices, size));
    for (std::size_t at = stride; at < size; at += stride) offsets.push_back(at);
  } else if (style == 2) {
    for (std::size_t at = 0; at < size && offsets.size() < 50;) {
      offsets.push_back(at += random_amount(choices, size - at));
    }
  } else if (style == 5) {
    // Each frame one byte further in than the one before.
    std::size_t depth = random_amount(choices, size);
    for (const FramePlace& frame : input.frames())
      offsets.push_back(frame.start + (depth++ % frame.size()));
  } else {
    return offsets_near_edges(choices, input.frames(), style == 4);
  }
  return offsets;
}

void recut(Choices& choices, CodecInput& input) {
  if (!choices.one_in(4)) input.cuts.clear();
  for (const std::size_t offset : random_cut_offsets(choices, input)) {
    input.cuts.push_back({std::min(offset, input.bytes.size())});
  }
  if (!input.cuts.empty() && choices.one_in(8)) {
    input.cuts.insert(input.cuts.end(), 1 + choices.size(40), Cut(choices.pick(input.cuts)));
  }
  if (!input.cuts.empty() && choices.one_in(10)) choices.pick(input.cuts).ends_stream = true;
  std::ranges::sort(input.cuts, {}, &Cut::offset);
}

// Puts a limit at, just under or anywhere around the least that lets the input through.
void move_limit(Choices& choices, CodecInput& input) {
  const std::span<const LimitSpec> specs = input.layer->limits();
  if (specs.empty()) return;
  const LimitSpec& spec = choices.pick(specs);
  const Layer& judge = input.operation == Operation::encode && input.layer->carrier() != nullptr
                           ? *input.layer->carrier()
                           : *input.layer;
  std::size_t low = 1;
  std::size_t high = std::min<std::size_t>(input.bytes.size(), spec.highest);
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (validate_all(judge, input.bytes, Value::map({{std::string(spec.name), middle}}))) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (&judge != input.layer) low = input.bytes.size() + 1;
  const std::size_t amount = choices.one_in(4)
                                 ? choices.size(spec.highest)
                                 : low + 1 - choices.among<std::size_t>({1, 1, 2, 2, 0});
  input.limits.set(spec.name, amount);
}

// A fault behind another is never reached, so most searches start from a valid input.
bool is_valid(const CodecInput& input) {
  if (input.operation == Operation::decode)
    return !validate_all(*input.layer, input.bytes, input.limits);
  const std::optional<Vector> vector = input.bare_vector();
  return vector && input.layer->encode(*vector->value, input.limits);
}

void mutate_stream(Choices& choices, CodecInput& input, const CodecInput& source) {
  if (!choices.one_in(3)) add_frames(choices, input, source);
  if (choices.one_in(6)) {
    const std::size_t lost = choices.size(input.bytes.size());
    input.replace(input.bytes.size() - lost, lost, "");
  }
  if (!choices.one_in(4)) recut(choices, input);
}

}  // namespace

CodecInput CodecFormat::generate(Choices& choices, bool must_be_valid) const {
  // The others rest on the first layer, which is also the quickest.
  const Layer& layer = choices.one_in(4) ? *layers_[0] : *choices.pick(layers_);
  while (true) {
    const Vector vector = generators::generate_vector(choices, layer);
    if (takes(vector) && (vector.verdict == Verdict::accept || !must_be_valid))
      return CodecInput::of(vector);
  }
}

CodecInput CodecFormat::starting_point(Choices& choices, std::string_view given) const {
  const bool must_be_valid = !choices.one_in(8);
  const std::size_t source = choices.below(3);
  if (source == 0 && layers_[0]->carrier() == layers_[0]) {
    // With nothing around it, a change costs only itself.
    const Item empty{choices.among({pi::Major::text, pi::Major::array, pi::Major::map})};
    return {.layer = layers_[0],
            .operation = encodes_ && choices.one_in(3) ? Operation::encode : Operation::decode,
            .bytes = write_item(empty)};
  }
  if (source == 1) {
    CodecInput input = read(given);
    if (!must_be_valid || is_valid(input)) return input;
  }
  return generate(choices, must_be_valid);
}

// Keeps the value, and changes the layer or the operation.
void CodecFormat::move_to_another_codec(Choices& choices, CodecInput& input) const {
  CodecInput moved{choices.one_in(2) ? input.layer : choices.pick(layers_)};
  if (encodes_ && choices.one_in(2)) moved.operation = Operation::encode;
  moved.put_item({0, moved.is_stream() ? moved.layer->frame("").size() : 0, 0}, any_item_of(input));
  input = std::move(moved);
}

Bytes CodecFormat::mutate(Choices& choices, std::string_view bytes,
                          std::string_view other_bytes) const {
  if (choices.one_in(8)) return write(generate(choices, false));
  CodecInput input = starting_point(choices, bytes);
  const CodecInput other = read(other_bytes);
  if (choices.one_in(2)) input.limits = Value::map();
  if (choices.one_in(10)) move_to_another_codec(choices, input);

  const std::vector<FramePlace> frames = input.frames();
  const CodecInput unchanged = input.is_stream() ? input : CodecInput();
  const bool keeps_payloads = input.is_stream() && choices.one_in(4);
  if (frames.empty() || (input.is_stream() && choices.one_in(25))) {
    mutate_bytes(choices, input.bytes, other.bytes, tokens_);
    for (Cut& cut : input.cuts) cut.offset = std::min(cut.offset, input.bytes.size());
  } else if (input.is_stream() && choices.one_in(10)) {
    sweep_frames(choices, input, choices.pick(frames));
  } else if (!keeps_payloads) {
    mutate_payload(choices, input, pick_frame(choices, frames), other, tokens_);
  }
  if (input.is_stream() &&
      (keeps_payloads || choices.one_in(input.layer->carrier() == nullptr ? 1 : 3))) {
    const bool borrows = other.layer == input.layer && other.is_stream() && choices.one_in(4);
    mutate_stream(choices, input, borrows ? other : unchanged);
  }
  if (choices.one_in(8) && input.bytes.size() < kLargestToGrow) move_limit(choices, input);
  return write(input);
}

}  // namespace wireproof::fuzz

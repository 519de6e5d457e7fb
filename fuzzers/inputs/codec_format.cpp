#include "fuzzers/inputs/codec_format.h"

#include <algorithm>
#include <memory>

#include "harness/core/text.h"
#include "harness/runner/suite.h"

namespace wireproof::fuzz {
namespace {

constexpr unsigned kLayerShift = 4;
constexpr unsigned kEncodeBit = 8;
constexpr std::size_t kMostCuts = 5000;
constexpr std::size_t kLargestSeed = 2000;

constexpr std::string_view kCborTokens =
    "00 17 1818 18ff 190100 19ffff 1a00010000 1affffffff 1b001fffffffffffff 1b0020000000000000 "
    "1bffffffffffffffff 20 3b001ffffffffffffe 3b001fffffffffffff 40 5f 60 7f 80 81 9f a0 a160 bf "
    "ff "
    "c0 d9d9f7 f4 f5 f6 f7 f820 f93c00 fa3f800000 fb3ff8000000000000 fb8000000000000000 "
    "fb7ff0000000000000 fb7ff8000000000000 9a000f4240 9a000f4241 5a01000000 5a01000001 00000000 "
    "01000000 01000001 ffffffff c080 eda080 efbbbf f4908080 6474797065 626964 626f6b";
constexpr std::string_view kJsonTokens =
    R"({ } [ ] , : " \ \u \ud800 \udc00 \ud83d\ude00 \u0000 \/ null true false -0 0.0 1e999 E-400 )"
    R"(9007199254740993 "type": "streamId": "value": "error": "payload": "endpoint": "__proto__":)";

void put_number(Bytes& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

std::uint64_t take_number(std::string_view& rest) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 35 && !rest.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(rest.front());
    rest.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  return number;
}

using InputChange = std::function<void(CodecInput&)>;
using InputChangeSink = std::function<void(InputChange)>;

void simplify_stream(const CodecInput& input, const InputChangeSink& add) {
  const std::vector<FramePlace> frames = input.frames();
  for_each_range(input.cuts.size(), [&](std::size_t start, std::size_t length) {
    add([=](CodecInput& stream) {
      const auto first = stream.cuts.begin() + static_cast<std::ptrdiff_t>(start);
      stream.cuts.erase(first, first + static_cast<std::ptrdiff_t>(length));
    });
  });
  for_each_range(frames.size(), [&](std::size_t first, std::size_t count) {
    const std::size_t start = frames[first].start;
    const std::size_t end = frames[first + count - 1].start + frames[first + count - 1].size();
    add([=](CodecInput& stream) { stream.replace(start, end - start, ""); });
  });
}

void simplify_payload(const CodecInput& input, const FramePlace& frame,
                      const InputChangeSink& add) {
  if (std::optional<Item> item = input.item_at(frame)) {
    for (ItemEdit& edit : item_simplifications(std::move(*item))) {
      add([frame, edit = std::move(edit)](CodecInput& changed) {
        changed.put_item(frame, edit());
      });
    }
    if (!input.is_json_text()) return;
  }
  for_each_range(frame.length, [&](std::size_t start, std::size_t length) {
    add([=](CodecInput& changed) {
      changed.put_payload(frame, Bytes(changed.payload_at(frame)).erase(start, length));
    });
  });
}

}  // namespace

bool CodecFormat::takes(const Vector& vector) const {
  return std::ranges::count(layers_, vector.layer) > 0 &&
         (encodes_ || vector.operation == Operation::decode);
}

CodecInput CodecFormat::read(std::string_view bytes) const {
  CodecInput input = take_header(bytes);
  input.bytes = bytes;
  return input;
}

CodecInput CodecFormat::take_header(std::string_view& bytes) const {
  const auto selector = static_cast<unsigned>(take_number(bytes));
  CodecInput input{layers_[(selector >> kLayerShift) % layers_.size()]};
  if (encodes_ && (selector & kEncodeBit) != 0) input.operation = Operation::encode;
  unsigned bit = 1;
  for (const LimitSpec& limit : input.layer->limits()) {
    if ((selector & std::exchange(bit, bit * 2)) == 0) continue;
    // Never 0, which many libraries take for "default".
    const std::int64_t amount =
        std::clamp<std::int64_t>(static_cast<std::int64_t>(take_number(bytes)), 1, limit.highest);
    if (amount != limit.standard) input.limits.set(limit.name, amount);
  }
  std::size_t offset = 0;
  for (std::size_t left = input.is_stream() ? take_number(bytes) % (kMostCuts + 1) : 0;
       left > 0 && !bytes.empty(); --left) {
    const std::uint64_t cut = take_number(bytes);
    input.cuts.push_back({offset += cut / 2, cut % 2 != 0});
  }
  for (Cut& cut : input.cuts) cut.offset = std::min(cut.offset, bytes.size());
  return input;
}

Bytes CodecFormat::write(const CodecInput& input) const {
  std::size_t selector = (std::ranges::find(layers_, input.layer) - layers_.begin()) << kLayerShift;
  if (input.operation == Operation::encode) selector |= kEncodeBit;
  Bytes out(1, '\0');
  unsigned bit = 1;
  for (const LimitSpec& limit : input.layer->limits()) {
    if (input.limits.has(limit.name)) {
      selector |= bit;
      put_number(out, limit.in(input.limits));
    }
    bit *= 2;
  }
  out[0] = static_cast<char>(selector);
  if (input.is_stream()) {
    const std::span cuts(input.cuts.data(), std::min(input.cuts.size(), kMostCuts));
    put_number(out, cuts.size());
    std::size_t offset = 0;
    for (const Cut& cut : cuts) {
      put_number(
          out, (2 * (cut.offset - std::exchange(offset, cut.offset))) + (cut.ends_stream ? 1 : 0));
    }
  }
  return out += input.bytes;
}

std::vector<Bytes> CodecFormat::seeds(const Suite& suite) const {
  std::vector<Bytes> inputs;
  for (const Case& entry : suite.cases()) {
    // Recipes make the huge vectors.
    if (entry.script || entry.text.contains("repeat\"") || entry.text.contains("\"$keys\""))
      continue;
    const Vector vector = entry.vector();
    if (!takes(vector)) continue;
    if (Bytes input = write(CodecInput::of(vector)); input.size() <= kLargestSeed)
      inputs.push_back(std::move(input));
  }
  return inputs;
}

std::vector<Edit> CodecFormat::simplifications(const Bytes& bytes) const {
  constexpr std::size_t kMostFramesTried = 8;
  std::vector<Edit> edits;
  const auto input = std::make_shared<const CodecInput>(read(bytes));
  const InputChangeSink add = [&](InputChange change) {
    edits.emplace_back([this, input, change = std::move(change)] {
      CodecInput changed = *input;
      change(changed);
      return write(changed);
    });
  };
  for (const Value::Entry& limit : input->limits.entries()) {
    add([name = limit.key](CodecInput& changed) { changed.limits.erase(name); });
  }
  if (input->is_stream()) simplify_stream(*input, add);
  const std::vector<FramePlace> frames = input->frames();
  // A fault belongs to the lowest layer that has it.
  for (const Layer* lower : layers_) {
    if (lower == input->layer) break;
    const bool unframes = input->is_stream() && !lower->is_stream() && !frames.empty();
    add([lower, unframes, last = unframes ? frames.back() : FramePlace()](CodecInput& changed) {
      if (unframes) changed.bytes = Bytes(changed.payload_at(last));
      changed.layer = lower;
    });
  }
  for (std::size_t i = 0; i < std::min(frames.size(), kMostFramesTried); ++i) {
    simplify_payload(*input, frames[frames.size() - 1 - i], add);
  }
  if (!input->is_stream()) return edits;
  const std::size_t framed = frames.empty() ? 0 : frames.back().start + frames.back().size();
  for_each_range(input->bytes.size() - framed, [&](std::size_t start, std::size_t length) {
    add([=](CodecInput& changed) { changed.replace(framed + start, length, ""); });
  });
  return edits;
}

std::vector<Bytes> CodecFormat::make_tokens() const {
  if (CodecInput{layers_[0]}.is_json_text()) return split_words(kJsonTokens);
  std::vector<Bytes> tokens = split_words(kCborTokens);
  for (Bytes& token : tokens) token = from_hex(token);
  return tokens;
}

}  // namespace wireproof::fuzz

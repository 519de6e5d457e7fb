#include "fuzzers/generators/pi_streams.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fuzzers/generators/pi_messages.h"
#include "fuzzers/generators/values.h"
#include "harness/core/text.h"
#include "harness/pi/frame.h"
#include "harness/pi/layers.h"

namespace wireproof::generators {
namespace {

constexpr std::string_view kFrameLimitRule = "pi.frame.limit";

bool carries_messages(const Layer& layer) { return &layer != &pi::frame_layer(); }

Side sender_on(const Layer& layer) {
  return &layer == &pi::message_layer(Side::client) ? Side::client : Side::server;
}

Sample valid_payload(Choices& choices, const Layer& layer) {
  if (carries_messages(layer)) return valid_pi_message(choices, sender_on(layer));
  const Value payload = Value::of_bytes(random_bytes(choices));
  return {.label = label_framed_value(layer, payload), .value = payload};
}

Bytes frame_of(const Sample& sample, const Layer& layer) {
  return sample.wire ? pi::encode_frame(*sample.wire) : layer.encode_unchecked(sample.value);
}

void put_at_frame_limit(Choices& choices, Sample& sample, std::size_t length) {
  sample.valid = !choices.one_in(2);
  const std::size_t limit = sample.valid ? length : length - 1;
  set_limit(sample.limits, pi::kMaxFrameLength, limit);
  sample.label = {{std::string(kFrameLimitRule)},
                  fmt::format("The payload has {} bytes, and the limit is {}.", length, limit)};
}

// One payload, to encode or to decode from one chunk.
Vector single_frame_vector(Choices& choices, const Layer& layer) {
  const bool messages = carries_messages(layer);
  Sample sample = messages && !choices.one_in(3) ? broken_pi_message(choices, sender_on(layer))
                                                 : valid_payload(choices, layer);
  const bool encodes = !sample.wire && choices.one_in(3);
  Bytes frame = frame_of(sample, layer);
  const std::size_t length = frame.size() - pi::kFrameHeaderSize;
  // Bare framing encodes any length.
  if (sample.valid && length > 1 && (messages || !encodes) && choices.one_in(6)) {
    put_at_frame_limit(choices, sample, length);
    if (encodes) sample.label.rules.emplace_back("pi.cbor.byte-length");
  }

  Vector vector = start_vector(layer, encodes ? Operation::encode : Operation::decode, sample);
  if (!encodes) {
    vector.steps.push_back({std::move(frame), {}, !sample.valid});
    if (sample.valid) vector.steps.front().items.push_back(std::move(sample.value));
    if (sample.valid) vector.steps.emplace_back();
    return vector;
  }
  if (sample.valid) vector.bytes = std::move(frame);
  vector.value = std::move(sample.value);
  return vector;
}

// Good frames in random chunks, and then one of the ways in which a stream can end.
class StreamBuilder {
 public:
  StreamBuilder(Choices& choices, const Layer& layer) : choices_(choices), layer_(layer) {}

  Vector build() {
    for (std::size_t left = choices_.between(1, choices_.within_room(8) / 2); left > 0; --left)
      add_frame();
    constexpr std::array kEndings = {&StreamBuilder::end_cleanly, &StreamBuilder::end_cleanly,
                                     &StreamBuilder::end_inside_frame,
                                     &StreamBuilder::end_with_bad_frame};
    (this->*choices_.pick(kEndings))();
    if (choices_.one_in(3)) go_on_regardless();
    outcome_.valid = std::ranges::none_of(steps_, &Step::fails);
    Vector vector = start_vector(layer_, Operation::decode, outcome_);
    vector.steps = std::move(steps_);
    return vector;
  }

 private:
  struct Frame {
    std::size_t end;
    Value value;
  };

  void add_frame() {
    Sample sample = valid_payload(choices_, layer_);
    const Bytes frame = frame_of(sample, layer_);
    longest_ = std::max(longest_, frame.size() - pi::kFrameHeaderSize);
    wire_ += frame;
    frames_.push_back({wire_.size(), std::move(sample.value)});
  }

  void push_chunks(std::size_t size) {
    std::size_t start = 0;
    for (const std::size_t end : random_chunk_ends(choices_, size)) {
      Step& step = steps_.emplace_back(Step{wire_.substr(start, end - start)});
      for (const Frame& frame : frames_) {
        if (frame.end > start && frame.end <= end) step.items.push_back(frame.value);
      }
      start = end;
    }
  }

  void end_cleanly() {
    push_chunks(wire_.size());
    outcome_.label = {{"pi.frame.chunking", "pi.frame.no-alias"},
                      fmt::format("The stream has {} in {}.", counted(frames_.size(), "frame"),
                                  counted(steps_.size(), "chunk"))};
    steps_.emplace_back();
  }

  void end_inside_frame() {
    const std::size_t start = wire_.size();
    add_frame();
    const std::size_t kept = 1 + choices_.size(wire_.size() - start - 2);
    push_chunks(start + kept);
    steps_.push_back({.fails = true});
    outcome_.label = {{"pi.frame.truncated"},
                      fmt::format("The stream ends {} into a frame.", counted(kept, "byte"))};
  }

  // The bad frame is never cut, since a decoder may see its fault before its end.
  void end_with_bad_frame() {
    Bytes bad;
    if (carries_messages(layer_) && choices_.one_in(2)) {
      const Sample sample = broken_pi_message(choices_, sender_on(layer_));
      bad = frame_of(sample, layer_);
      outcome_.label = sample.label;
    } else {
      bad = oversize_header();
    }
    push_chunks(wire_.size());
    if (!choices_.one_in(2)) steps_.push_back({Bytes()});
    *steps_.back().chunk += bad;
    steps_.back().fails = true;
    if (!steps_.back().items.empty()) {
      outcome_.label.rules.emplace_back("pi.frame.before-failure");
      steps_.push_back({wire_.substr(0, frames_[0].end),
                        {},
                        true});  // where a decoder that delivers the items fails
    }
  }

  Bytes oversize_header() {
    const std::size_t limit =
        choices_.one_in(2) ? std::max<std::size_t>(longest_, 1) : pi::kMaxFrameLength.standard;
    set_limit(outcome_.limits, pi::kMaxFrameLength, limit);
    const std::size_t room = UINT32_MAX - limit - 1;
    const std::size_t length =
        limit + 1 + (choices_.one_in(3) ? choices_.below(room + 1) : choices_.size(room));
    outcome_.label = {
        {std::string(kFrameLimitRule)},
        fmt::format("A header declares {} bytes, and the limit is {}.", length, limit)};
    return pi::frame_header(static_cast<std::uint32_t>(length));
  }

  void go_on_regardless() {
    const bool sticky = steps_.back().fails && carries_messages(layer_);
    std::vector<std::string>& rules = outcome_.label.rules;
    rules.insert(rules.begin(), sticky ? "pi.envelope.sticky-failure" : "pi.frame.terminal");
    outcome_.label.reason.pop_back();
    outcome_.label.reason += "; every step after that fails.";
    for (std::size_t left = choices_.between(1, 3); left > 0; --left) {
      Step& step = steps_.emplace_back(Step{.fails = true});
      if (!choices_.one_in(3))
        step.chunk = wire_.substr(0, choices_.one_in(4) ? 0 : frames_[0].end);
    }
  }

  Choices& choices_;
  const Layer& layer_;
  Bytes wire_;
  std::vector<Frame> frames_;
  std::size_t longest_ = 0;
  std::vector<Step> steps_;
  Sample outcome_;
};

}  // namespace

std::vector<std::size_t> random_chunk_ends(Choices& choices, std::size_t size) {
  constexpr std::size_t kMostChunks = 48;
  std::vector<std::size_t> ends;
  if (choices.one_in(4)) {
    const std::size_t stride = size / kMostChunks + 1 + choices.size(8);
    for (std::size_t end = stride; end < size; end += stride) ends.push_back(end);
  } else {
    for (std::size_t left = choices.size(6); left > 0; --left) {
      ends.push_back(choices.one_in(2) ? choices.size(size) : choices.below(size + 1));
    }
    std::ranges::sort(ends);
  }
  ends.push_back(size);
  return ends;
}

Label label_framed_value(const Layer& layer, const Value& value) {
  if (carries_messages(layer)) return label_pi_message(value, sender_on(layer));
  return {{value.bytes().empty() ? "pi.frame.empty" : "pi.frame.prefix"},
          fmt::format("The payload has {}.", counted(value.bytes().size(), "byte"))};
}

void check_frame_payload(Vector& vector) {
  if (!vector.value->is_bytes()) throw Error(R"(a frame's payload must be {"$bytes":HEX})");
}

void add_message_encoder_rule(Vector& vector) {
  const bool refused = vector.verdict == Verdict::reject;
  vector.rules.insert(refused ? vector.rules.begin() : vector.rules.end(), "pi.envelope.encode");
}

Vector generate_framed_vector(Choices& choices, const Layer& layer) {
  const bool streams = carries_messages(layer) ? choices.one_in(6) : !choices.one_in(4);
  return streams ? StreamBuilder(choices, layer).build() : single_frame_vector(choices, layer);
}

}  // namespace wireproof::generators

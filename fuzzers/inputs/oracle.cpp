#include "fuzzers/inputs/oracle.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "fuzzers/generators/generators.h"
#include "harness/candidate/codec_exchange.h"
#include "harness/core/text.h"
#include "harness/mux/json_reader.h"
#include "harness/vectors/reference_result.h"

namespace wireproof::fuzz {
namespace {

bool is_mux_layer(const Layer& layer) { return layer.name().starts_with("mux-"); }
bool holds_messages(const Layer& layer) { return layer.is_stream() && layer.carrier() != nullptr; }

// A message decoder may see a payload's fault before its last byte. So a bad frame comes in one
// chunk, and a frame that never ends has no payload.
CodecInput without_early_faults(CodecInput input) {
  const std::size_t header = input.layer->frame("").size();
  std::size_t good = 0;
  std::size_t bad_end = SIZE_MAX;
  const auto fault =
      input.layer->framer(input.limits)->push(input.bytes, [&](std::string_view payload) {
        std::optional<Fault> invalid = input.layer->validate(payload, input.limits);
        (invalid ? bad_end : good) = good + header + payload.size();
        return invalid;
      });
  if (fault && bad_end == SIZE_MAX) return input;
  if (!fault && input.bytes.size() > good + header) {
    input.replace(good + header, input.bytes.size() - good - header, "");
  }
  std::erase_if(input.cuts,
                [&](const Cut& cut) { return cut.offset > good + header && cut.offset < bad_end; });
  return input;
}

bool is_fair_to_encode(const Vector& vector) {
  const Layer& layer = *vector.layer;
  const Value& value = *vector.value;
  // No rule makes a mux encoder refuse a bad frame.
  if (is_mux_layer(layer)) {
    return vector.verdict == Verdict::accept && mux::is_lossless_json(value) &&
           !mux::has_json_corner(value);
  }
  if (layer.carrier() == nullptr) return value.is_bytes() && vector.limits.entries().empty();
  if (vector.verdict == Verdict::accept || write_codec_request(vector).carrier == nullptr)
    return true;
  const Layer& carrier = *layer.carrier();
  return !carrier.validate(carrier.encode_unchecked(value), highest_limits(carrier));
}

bool has_negative_zero_version(const Value& message) {
  return message["version"].number() == 0 && std::signbit(message["version"].number());
}

bool leaves_a_choice(const Question& question) {
  const Vector& vector = question.vector;
  if (is_mux_layer(*vector.layer)) {
    return question.fault ? question.fault->rule == mux::kJsonCornersRule
                          : mux::has_json_corner(*vector.value) || !mux::is_json(*vector.value);
  }
  if (!holds_messages(*vector.layer)) return false;
  return (vector.value && has_negative_zero_version(*vector.value)) ||
         std::ranges::any_of(vector.steps, [](const Step& step) {
           return std::ranges::any_of(step.items, has_negative_zero_version);
         });
}

generators::Label label_of(const Question& question) {
  const Vector& vector = question.vector;
  const Layer& layer = *vector.layer;
  if (question.outlasts_fault) {
    return {{holds_messages(layer) ? "pi.envelope.sticky-failure" : "pi.frame.terminal"},
            "Every step after a failure fails too."};
  }
  if (question.fault) {
    return {{std::string(question.fault->rule)},
            fmt::format("The input is invalid: {}.", printable(question.fault->message))};
  }
  if (vector.value) return generators::label_valid_value(layer, *vector.value);
  if (vector.steps.size() == 2 && vector.steps[0].items.size() == 1) {
    return generators::label_valid_value(layer, vector.steps[0].items[0]);
  }
  return {{std::string(layer.chunking_rule())}, "The stream is valid, however it is cut."};
}

}  // namespace

std::optional<Question> question_for(const CodecInput& input) {
  // A WebSocket refuses such text before the codec sees it.
  if (input.is_json_text() && !is_utf8(input.bytes)) return std::nullopt;
  const bool streams = input.is_stream();
  std::optional<Vector> bare = streams && holds_messages(*input.layer)
                                   ? without_early_faults(input).bare_vector()
                                   : input.bare_vector();
  if (!bare) return std::nullopt;
  Question question{std::move(*bare)};
  Vector& vector = question.vector;
  std::vector<Step>& steps = vector.steps;
  const bool adds_end = streams && (steps.empty() || steps.back().chunk);
  if (adds_end) steps.emplace_back();
  question.fault = fill_in_reference_result(vector);
  if (adds_end && steps.size() > 1 && steps[steps.size() - 2].fails) steps.pop_back();
  question.outlasts_fault = std::ranges::count(steps, true, &Step::fails) > 1;
  if (vector.operation == Operation::encode && !is_fair_to_encode(vector)) return std::nullopt;

  generators::Label label = label_of(question);
  vector.rules = std::move(label.rules);
  vector.reason = std::move(label.reason);
  if (vector.operation == Operation::encode) generators::add_encoder_rule(vector);
  if (leaves_a_choice(question)) {
    vector.verdict = Verdict::either;
    if (vector.operation == Operation::encode) vector.bytes.reset();
    if (vector.operation == Operation::decode) vector.value.reset();
    for (Step& step : steps) step.items.clear();
  }
  return question;
}

}  // namespace wireproof::fuzz

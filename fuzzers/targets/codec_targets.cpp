#include <algorithm>

#include "fuzzers/inputs/oracle.h"
#include "fuzzers/targets/target.h"
#include "harness/core/annotation.h"
#include "harness/core/catalogue.h"
#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/runner/vector_judge.h"
#include "harness/vectors/reference_result.h"

namespace wireproof::fuzz {
namespace {

void check_payload(const Layer& layer, std::string_view payload, const Limits& limits) {
  const Result<Value> value = layer.decode(payload, limits);
  const std::optional<Fault> fault = layer.validate(payload, limits);
  require(value.has_value() != fault.has_value(), "validating and decoding give one verdict");
  if (fault) {
    require(fault->rule == value.error().rule, "validating and decoding blame one rule");
    require(fault->offset <= payload.size(), "a fault lies inside the input");
    return;
  }
  require(payload.size() <= layer.max_payload(limits), "no valid payload is over the limit");
  if (layer.carrier() == nullptr) return;
  require(layer.encode_unchecked(*value).size() <= layer.frame(payload).size(),
          "the encoder's form is the shortest");
}

void check_stream(const CodecInput& input) {
  const Layer& layer = *input.layer;
  Vector cut = *input.bare_vector();
  fill_in_reference_result(cut);
  Value::Array items;
  Bytes pushed;
  bool is_over = false;
  bool push_failed = false;
  for (Step& step : cut.steps) {
    require(!is_over || (step.fails && step.items.empty()), "nothing follows a failure or the end");
    if (!is_over && step.chunk) {
      pushed += *step.chunk;
      push_failed = step.fails;
    }
    std::ranges::move(step.items, std::back_inserter(items));
    is_over = step.fails || !step.chunk;
  }
  Value::Array whole_items;
  const auto fault =
      layer.framer(input.limits)->push(pushed, collect_values(layer, input.limits, whole_items));
  require(fault.has_value() == push_failed && items == whole_items, "cuts change nothing");
}

// It reads the engine's own buffer, where ASan sees a read of one byte too many.
void check_walk(const CodecFormat& format, std::string_view bytes) {
  const CodecInput header = format.take_header(bytes);
  const std::optional<Fault> fault = header.layer->validate(bytes, header.limits);
  if (!fault) return check_payload(*header.layer, bytes, header.limits);
  require(fault->offset <= bytes.size(), "a fault lies inside the input");
}

void check_decoder(const CodecInput& input) {
  if (!input.is_stream()) return check_payload(*input.layer, input.bytes, input.limits);
  check_stream(input);
  for (const FramePlace& frame : input.frames()) {
    if (frame.length > input.layer->max_payload(input.limits)) break;
    check_payload(*input.layer, input.payload_at(frame), input.limits);
  }
}

void check_decoding(const CodecFormat& format, std::string_view bytes) {
  check_decoder(format.read(bytes));
}

void check_encoder(const Layer& layer, const Value& value, const Limits& limits) {
  const Result<Bytes> bytes = layer.encode(value, limits);
  // Bare framing encodes any length.
  const Limits read_limits = layer.carrier() == nullptr ? highest_limits(layer) : limits;
  const Result<Value::Array> read =
      decode_all(layer, bytes ? *bytes : layer.encode_unchecked(value), read_limits);
  const bool survives = read && read->size() == 1 && read->front() == value;
  require(survives == bytes.has_value(),
          "the encoder takes exactly the values that survive a round trip");
  require(!bytes || layer.same_encoding(*bytes, layer.encode_unchecked(read->front())),
          "a round trip keeps the encoding");
}

void check_descriptions(const CodecInput& input, const Question& question) {
  const Layer& layer = *input.layer;
  const std::vector<AnnotatedRow> rows = annotate_bytes(layer, input.bytes, input.limits);
  require(std::ranges::any_of(rows, &AnnotatedRow::is_fault) ==
              validate_all(layer, input.bytes, input.limits).has_value(),
          "annotated bytes mark a fault exactly when there is one");
  if (question.vector.verdict != Verdict::accept) return;
  for (const FramePlace& frame : input.frames()) {
    const Result<Value> value = layer.decode(input.payload_at(frame), input.limits);
    if (!value) break;
    std::string printed;
    layer.print(input.payload_at(frame), input.limits,
                [&](std::string_view text) { printed += text; });
    require(read_notation(parse_json(printed)) == *value, "a printed value reads back the same");
  }
}

// Both directions, and all that a campaign does with the input.
void check_round_trips(const CodecFormat& format, std::string_view bytes) {
  const CodecInput input = format.read(bytes);
  std::optional<Question> question = question_for(input);
  if (input.operation == Operation::decode) {
    check_decoder(input);
    if (question) check_descriptions(input, *question);
  } else if (const std::optional<Vector> bare = input.bare_vector()) {
    check_encoder(*input.layer, *bare->value, input.limits);
  }
  if (!question) return;
  if (input.operation == Operation::decode && question->vector.value) {
    check_encoder(*input.layer, *question->vector.value, input.limits);
  }
  question->vector.id = "fuzz";
  Vector saved = read_vector(parse_json(write_vector(question->vector)));
  require(!judge_vector(std::move(saved), [](const Vector& vector) { return run_codec(vector); }),
          "the reference passes the vector that a finding would hold");
}

Target codec_target(std::string name, std::initializer_list<std::string_view> layer_names,
                    void (*check)(const CodecFormat&, std::string_view)) {
  std::vector<const Layer*> layers;
  for (const std::string_view layer : layer_names) layers.push_back(&find_layer(layer));
  const auto format =
      std::make_shared<const CodecFormat>(std::move(layers), check == check_round_trips);
  return {.name = std::move(name),
          .format = format,
          .run = [format, check](std::string_view input) { check(*format, input); },
          .codec = format.get()};
}

}  // namespace

std::vector<Target> codec_targets() {
  Target walk = codec_target("pi-cbor", {"pi-cbor"}, check_walk);
  walk.is_quick = true;
  return {codec_target("pi-codec", {"pi-cbor", "pi-frame", "pi-client", "pi-server"},
                       check_round_trips),
          std::move(walk), codec_target("pi-frame", {"pi-frame"}, check_decoding),
          codec_target("pi-envelope", {"pi-client", "pi-server"}, check_decoding),
          codec_target("mux-codec", {"mux-client", "mux-host"}, check_round_trips)};
}

}  // namespace wireproof::fuzz

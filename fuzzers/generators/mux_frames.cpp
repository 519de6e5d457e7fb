#include "fuzzers/generators/mux_frames.h"

#include <fmt/core.h>

#include <array>

#include "fuzzers/generators/json_spelling.h"
#include "fuzzers/generators/values.h"
#include "harness/core/text.h"

namespace wireproof::generators {
namespace {

constexpr ValueOptions kLosslessJson = {.negative_zero = false};
constexpr const char* kMuxShapeRule = "mux.frame.shape";
constexpr const char* kMuxJsonRule = "mux.frame.json";

Value mux_frame_of_type(Choices& choices, std::string_view type) {
  Value frame = Value::map({{"type", type}, {"streamId", random_name(choices)}});
  if (type == "open") {
    frame.set("endpoint", random_name(choices));
    frame.set("payload", random_value(choices, kLosslessJson));
  } else if (type == "item" && !choices.one_in(5)) {
    frame.set("value", random_value(choices, kLosslessJson));
  } else if (type == "error") {
    Value error = Value::map({{"code", random_name(choices)},
                              {"message", random_text(choices)},
                              {"details", Value::map()}});
    if (choices.one_in(2)) {
      error.set("details",
                Value::map({{random_name(choices), random_value(choices, kLosslessJson)}}));
    }
    frame.set("error", std::move(error));
  }
  if (choices.one_in(3)) shuffle_keys(choices, frame);
  return frame;
}

Value& error_of(Value& frame) {
  return std::ranges::find(frame.edit_entries(), "error", &Value::Entry::key)->value;
}

// An item whose value holds `token`.
Value item_holding(Choices& choices, std::string_view token) {
  Value frame = mux_frame_of_type(choices, "item");
  Value& value = frame.set("value", random_value(choices, kLosslessJson));
  random_part(choices, value) = Value::of_bytes(Bytes(token));
  return frame;
}

// Each of these gives a valid frame one fault, and returns its label.

Label break_frame_keys(Choices& choices, Sample& sample, Side /*from*/) {
  Value& frame = sample.value;
  const bool inner = frame.has("error") && choices.one_in(2);
  const std::string_view optional_key = frame["type"].text() == "item" ? "value" : "type";
  const std::string fault =
      break_keys(choices, inner ? error_of(frame) : frame, optional_key,
                 {"value", "payload", "endpoint", "error", "code", "details", "id", "__proto__"});
  return {{kMuxShapeRule}, fmt::format("The {} {}.", inner ? "error" : "frame", fault)};
}

Label break_frame_id(Choices& choices, Sample& sample, Side /*from*/) {
  const char* key = sample.value.has("endpoint") && choices.one_in(2) ? "endpoint" : "streamId";
  const bool empty = choices.one_in(3);
  const Value& id =
      sample.value.set(key, empty ? "" : random_other_kind(choices, sample.value[key]));
  return {{"mux.frame.ids"},
          fmt::format("The {} is {}.", key, empty ? "empty" : describe_kind(id))};
}

Label break_frame_type(Choices& choices, Sample& sample, Side from) {
  Value& frame = sample.value;
  if (frame.has("error") && !choices.one_in(3)) {
    auto& [key, member] = choices.pick(error_of(frame).edit_entries());
    member = random_other_kind(choices, member);
    return {{kMuxShapeRule},
            fmt::format("The error has {} as its {}.", describe_kind(member), key)};
  }
  switch (choices.below(4)) {
    case 0:
      frame = mux_frame_of_type(choices,
                                from == Side::client ? "error" : choices.among({"open", "cancel"}));
      return {{kMuxShapeRule}, "The frame is one of the other side's."};
    case 1:
      frame = random_other_kind(choices, frame);
      return {{kMuxShapeRule},
              fmt::format("The frame is {}, not an object.", describe_kind(frame))};
    case 2:
      frame.set("type", random_other_kind(choices, frame["type"]));
      return {{kMuxShapeRule}, "The frame's type is not text."};
    default:
      frame.set("type", frame["type"].text() + choices.among({'s', ' ', '\0'}));
      return {{kMuxShapeRule}, "The frame's type is unknown."};
  }
}

Label break_frame_token(Choices& choices, Sample& sample, Side from) {
  if (from == Side::client && choices.one_in(2)) {
    const char* number =
        choices.among({"-0", "-0.0", "-0e5", "1e999", "-1e999", "-1e-999", "2e308"});
    sample.value = item_holding(choices, number);
    return {{"mux.frame.lossless"},
            fmt::format("The item holds {}, which would not survive.", number)};
  }
  const char* token = choices.among({"NaN", "Infinity", "undefined", "True", "01", "+1", "1.", ".5",
                                     "1e", "0x10", "'a'", "[1,]", "{a:1}", R"({"a":1,})", "/**/1",
                                     R"("\x41")", R"("\u12")", "\"\t\""});
  sample.value = item_holding(choices, token);
  return {{kMuxJsonRule}, fmt::format("The item holds {}, which is not JSON.", token)};
}

Label break_frame_document(Choices& choices, Sample& sample, Side /*from*/) {
  std::string& text = sample.wire.emplace(spell_json(choices, sample.value));
  switch (choices.below(3)) {
    case 0:
      text.resize(choices.below(text.rfind('}') + 1));
      text.resize(first_invalid_utf8(text));
      return {{kMuxJsonRule}, "The text ends before its document does."};
    case 1:
      text.insert(0, choices.among({"\xef\xbb\xbf", "\xc2\xa0", "\f", ","}));
      return {{kMuxJsonRule}, "Something other than JSON's white space comes before the document."};
    default:
      text += choices.among<std::string_view>({{"\0", 1}, "{}", "}", ",", "\nnull", "\v"});
      return {{kMuxJsonRule}, "Something other than JSON's white space follows the document."};
  }
}

constexpr std::array kFrameFaults = {break_frame_keys, break_frame_keys,  break_frame_id,
                                     break_frame_type, break_frame_token, break_frame_document};

}  // namespace

Value random_mux_frame(Choices& choices, Side from) {
  return mux_frame_of_type(choices, from == Side::client
                                        ? choices.among({"item", "item", "open", "end", "cancel"})
                                        : choices.among({"item", "item", "error", "end"}));
}

Label label_mux_frame(const Layer& /*layer*/, const Value& frame) {
  const std::string& type = frame["type"].text();
  if (type == "item" && frame["value"].is_null()) {
    return {{"mux.frame.absent-value", kMuxShapeRule},
            fmt::format("The item's value is {}, and stays so.",
                        frame.has("value") ? "null" : "absent")};
  }
  return {{kMuxShapeRule}, fmt::format("The {} frame breaks no rule.", type)};
}

// No rule makes an encoder check a frame's shape.
void free_mux_encoder(Vector& vector) {
  if (vector.verdict == Verdict::reject && vector.rules.front() != "mux.frame.lossless") {
    vector.verdict = Verdict::either;
  }
}

Vector generate_mux_vector(Choices& choices, const Layer& layer) {
  const Side from = layer.name() == "mux-client" ? Side::client : Side::server;
  Sample sample{.valid = !choices.one_in(2), .value = random_mux_frame(choices, from)};
  sample.label = sample.valid ? label_mux_frame(layer, sample.value)
                              : choices.pick(kFrameFaults)(choices, sample, from);
  const bool encodes = sample.valid && choices.one_in(3);
  Vector vector = start_vector(layer, encodes ? Operation::encode : Operation::decode, sample);
  if (encodes) sample.wire = layer.encode_unchecked(sample.value);
  vector.bytes = sample.wire ? std::move(*sample.wire) : spell_json(choices, sample.value);
  if (sample.valid) vector.value = std::move(sample.value);
  return vector;
}

}  // namespace wireproof::generators

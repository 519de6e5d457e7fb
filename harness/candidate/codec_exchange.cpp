#include "harness/candidate/codec_exchange.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/candidate/adapter_json.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kDeepestInJson = 16;
constexpr std::size_t kMostPartsInJson = 10'000;

std::string operation_name(const Vector& vector) {
  return fmt::format("{}.{}", vector.layer->name(), name_of(vector.operation));
}

bool needs_carrier(const Vector& vector) {
  const auto is_unwieldy = [](const Value& value) {
    const ValueExtent extent = measure(value);
    return extent.depth > kDeepestInJson || extent.parts > kMostPartsInJson;
  };
  const auto has_unwieldy = [&](const Step& step) {
    return std::ranges::any_of(step.items, is_unwieldy);
  };
  return vector.layer->carrier() != nullptr && ((vector.value && is_unwieldy(*vector.value)) ||
                                                std::ranges::any_of(vector.steps, has_unwieldy));
}

// To carry a value past a default limit, the candidate must be able to lift that limit.
void add_lifted_limits(const Vector& vector, std::vector<std::string>& capabilities) {
  const Layer& carrier = *vector.layer->carrier();
  const Bytes carried = carrier.encode_unchecked(*vector.value);
  for (const LimitSpec& limit : carrier.limits()) {
    Limits limits = highest_limits(carrier);
    limits.erase(limit.name);
    if (carrier.validate(carried, limits)) capabilities.emplace_back(limit.name);
  }
}

std::optional<std::string> text_if_present(const Value& fields, std::string_view key) {
  const Value& field = fields[key];
  if (field.is_null()) return std::nullopt;
  return field.is_text() ? field.text() : preview(field);
}

Value take_field(Value& fields, std::string_view key) {
  for (Value::Entry& entry : fields.edit_entries()) {
    if (entry.key == key) return std::move(entry.value);
  }
  throw Error(fmt::format("\"{}\" is missing", key));
}

Bytes read_hex_field(const Value& hex) {
  if (!hex.is_text()) throw Error(fmt::format("{} is not hex", preview(hex, 40)));
  return from_hex(hex.text());
}

void read_step_results(const Vector& vector, Value steps, CodecResult& result) {
  if (steps.items().size() != vector.steps.size()) {
    throw Error(fmt::format("\"steps\" must have {}", counted(vector.steps.size(), "element")));
  }
  for (Value& step : steps.edit_items()) {
    if (!result.crash) result.crash = text_if_present(step, "crash");
    StepResult& outcome =
        result.steps.emplace_back(StepResult{.error = text_if_present(step, "error")});
    if (step.has("items")) outcome.items = std::move(take_field(step, "items").edit_items());
  }
}

std::string describe_fault(const Fault& fault) {
  return fmt::format("{} at byte {} ({})", fault.message, fault.offset, fault.rule);
}

}  // namespace

std::vector<std::string> capabilities_for(const Vector& vector) {
  std::vector<std::string> capabilities = {operation_name(vector)};
  for (const Value::Entry& limit : vector.limits.entries()) capabilities.push_back(limit.key);
  if (needs_carrier(vector)) {
    capabilities.emplace_back(kCborValues);
    if (vector.value) add_lifted_limits(vector, capabilities);
  }
  return capabilities;
}

CodecRequest write_codec_request(const Vector& vector) {
  CodecRequest request{Value::map({{"op", operation_name(vector)}, {"limits", vector.limits}})};
  if (vector.operation == Operation::encode) {
    request.fields.set("value", *vector.value);
    if (needs_carrier(vector)) request.carrier = vector.layer->carrier();
    return request;
  }
  if (needs_carrier(vector)) request.fields.set("cborValues", true);
  if (vector.bytes) request.fields.set("hex", to_hex(*vector.bytes));
  if (vector.decodes_stream()) {
    Value::Array& steps = request.fields.set("steps", {}).edit_items();
    for (const Step& step : vector.steps)
      steps.push_back(step.chunk ? Value(to_hex(*step.chunk)) : Value());
  }
  return request;
}

CodecResult read_codec_reply(const Vector& vector, Value reply) {
  CodecResult result{.crash = text_if_present(reply, "crash")};
  if (result.crash) return result;
  try {
    if (vector.decodes_stream()) {
      read_step_results(vector, take_field(reply, "steps"), result);
    } else if (result.error = text_if_present(reply, "error"); result.error) {
      return result;
    } else if (vector.operation == Operation::decode) {
      result.value = take_field(reply, "value");
    } else {
      result.bytes = read_hex_field(take_field(reply, "hex"));
    }
  } catch (const Error& error) {
    result.crash = fmt::format("the adapter's reply is malformed: {}", error.what());
  }
  return result;
}

Vector read_codec_request(const Layer& layer, Operation operation, Value request) {
  Vector vector{.layer = &layer, .operation = operation, .limits = request["limits"]};
  if (operation == Operation::encode) {
    vector.value = take_field(request, "value");
  } else if (!vector.decodes_stream()) {
    vector.bytes = read_hex_field(request["hex"]);
  }
  for (const Value& step : request["steps"].items()) {
    vector.steps.push_back(step.is_null() ? Step{} : Step{read_hex_field(step)});
  }
  return vector;
}

Value write_codec_reply(const Vector& vector, CodecResult result) {
  Value reply = Value::map();
  if (result.error) {
    reply.set("error", *result.error);
  } else if (vector.operation == Operation::encode) {
    reply.set("hex", to_hex(result.bytes));
  } else if (!vector.decodes_stream()) {
    reply.set("value", std::move(result.value));
  } else {
    Value::Array& steps = reply.set("steps", {}).edit_items();
    for (StepResult& step : result.steps) {
      steps.emplace_back().set("items", std::move(step.items));
      if (step.error) steps.back().set("error", *step.error);
    }
  }
  return reply;
}

CodecResult run_codec(const Vector& vector) {
  const Layer& layer = *vector.layer;
  CodecResult result;
  const auto keep = [&](auto outcome, auto& destination) {
    if (outcome) {
      destination = std::move(*outcome);
    } else {
      result.error = describe_fault(outcome.error());
    }
  };
  if (vector.operation == Operation::encode) {
    keep(layer.encode(*vector.value, vector.limits), result.bytes);
  } else if (const std::unique_ptr<Framer> framer = layer.framer(vector.limits); !framer) {
    keep(layer.decode(*vector.bytes, vector.limits), result.value);
  } else {
    for (const Step& step : vector.steps) {
      StepResult& outcome = result.steps.emplace_back();
      const auto fault =
          step.chunk
              ? framer->push(*step.chunk, collect_values(layer, vector.limits, outcome.items))
              : framer->end();
      if (fault) outcome.error = describe_fault(*fault);
    }
  }
  return result;
}

}  // namespace wireproof

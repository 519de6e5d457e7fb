#include "harness/core/vector.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/core/catalogue.h"
#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/protocol.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::array<std::string_view, 2> kOperationNames = {"decode", "encode"};
constexpr std::array<std::string_view, 3> kVerdictNames = {"accept", "reject", "either"};

void check_fields(const Value& json, std::initializer_list<std::string_view> known) {
  if (!json.is_map()) throw Error(fmt::format("{} is not a JSON object", preview(json, 80)));
  for (const Value::Entry& entry : json.entries()) {
    if (std::ranges::find(known, entry.key) == known.end()) {
      throw Error(fmt::format("unknown field {}; the fields are {}", preview(entry.key, 80),
                              fmt::join(known, ", ")));
    }
    if (json.find(entry.key) != &entry.value)
      throw Error(fmt::format("\"{}\" comes twice", entry.key));
  }
}

const std::string& text_field(const Value& json, std::string_view key) {
  if (json[key].text().empty()) throw Error(fmt::format("\"{}\" must be text, and not empty", key));
  return json[key].text();
}

std::size_t choice_field(const Value& json, std::string_view key,
                         std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, json[key].text());
  if (found == names.end()) {
    throw Error(fmt::format("\"{}\" must be one of {}", key, fmt::join(names, ", ")));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::optional<std::size_t> size_field(const Value& json, std::string_view key) {
  if (!json.has(key)) return std::nullopt;
  if (json.integer_or(key, -1) < 0) throw Error(fmt::format("\"{}\" must be a count", key));
  return json[key].integer();
}

// Leaves out the defaults, which every candidate can take.
Limits read_limits(const Value& json, const Layer& layer) {
  Limits limits = Value::map();
  if (!json.is_null() && !json.is_map()) throw Error("\"limits\" must be an object");
  const std::span<const LimitSpec> specs = layer.limits();
  for (const auto& [name, amount] : json.entries()) {
    const auto spec = std::ranges::find(specs, name, &LimitSpec::name);
    if (spec == specs.end())
      throw Error(fmt::format("{} has no limit {}", layer.name(), preview(name, 80)));
    if (!amount.is_integer() || amount.integer() < 0 || amount.integer() > spec->highest) {
      throw Error(fmt::format("{} must be an integer from 0 to {}", name, spec->highest));
    }
    if (amount.integer() != spec->standard) limits.set(name, amount);
  }
  return limits;
}

void check_steps(const Value& json, Verdict verdict) {
  if (json.has("hex") || json.has("value")) throw Error(R"("steps" replaces "hex" and "value")");
  if (json["steps"].items().empty()) throw Error("\"steps\" must be an array, and not empty");
  bool fails = false;
  for (const Value& step : json["steps"].items()) {
    check_fields(step, {"hex", "end", "items", "fails"});
    if (step.has("hex") == step["end"].is_true()) throw Error(R"(a step has "hex" or "end":true)");
    if (step.has("items") && !step["items"].is_array()) throw Error("\"items\" must be an array");
    if (step.has("fails") && !step["fails"].is_boolean())
      throw Error("\"fails\" must be a boolean");
    fails |= step["fails"].is_true();
  }
  if (verdict != Verdict::either && fails != (verdict == Verdict::reject)) {
    throw Error("the verdict is reject exactly when a step fails");
  }
}

void check_input_and_result(const Value& json, const Vector& vector) {
  if (json.has("steps")) {
    if (!vector.decodes_stream()) throw Error("\"steps\" is for decoding a stream layer");
    check_steps(json, vector.verdict);
    return;
  }
  const bool decodes = vector.operation == Operation::decode;
  const std::string_view input = decodes ? "hex" : "value";
  const std::string_view result = decodes ? "value" : "hex";
  if (!json.has(input)) throw Error(fmt::format("the input, \"{}\", is missing", input));
  if (vector.verdict == Verdict::accept && !json.has(result)) {
    throw Error(fmt::format("an accepted vector needs its result, \"{}\"", result));
  }
  if (vector.verdict == Verdict::reject && json.has(result)) {
    throw Error(fmt::format("a rejected vector has no \"{}\"", result));
  }
}

std::vector<Step> read_steps(const Value& json, Verdict verdict) {
  std::vector<Step> steps;
  if (!json.has("steps")) {
    Step& push = steps.emplace_back(Step{read_bytes(json["hex"]), {}, verdict == Verdict::reject});
    if (json.has("value")) push.items.push_back(read_notation(json["value"]));
    if (verdict != Verdict::reject) steps.emplace_back();
    return steps;
  }
  std::size_t total = 0;
  for (const Value& entry : json["steps"].items()) {
    Step& step = steps.emplace_back(Step{.fails = entry["fails"].is_true()});
    if (entry.has("hex")) total += step.chunk.emplace(read_bytes(entry["hex"])).size();
    Value items = read_notation(entry["items"]);
    const ValueExtent extent = measure(items);
    total += extent.parts + extent.string_bytes;
    if (total > max_recipe_bytes)
      throw Error(fmt::format("the steps expand past {} MiB", max_recipe_bytes >> 20U));
    step.items = std::move(items.edit_items());
  }
  return steps;
}

// The short form, if the steps are what read_steps would make of it.
bool is_single_message(const Vector& vector) {
  const std::vector<Step>& steps = vector.steps;
  if (steps.empty() || !steps[0].chunk) return false;
  if (vector.verdict == Verdict::reject) return steps.size() == 1 && steps[0].items.empty();
  return steps.size() == 2 && steps[0].items.size() == 1 && !steps[0].fails && !steps[1].chunk &&
         steps[1].items.empty() && !steps[1].fails;
}

Value write_step(const Step& step) {
  Value json =
      step.chunk ? Value::map({{"hex", to_hex(*step.chunk)}}) : Value::map({{"end", true}});
  if (!step.items.empty()) json.set("items", step.items);
  if (step.fails) json.set("fails", true);
  return json;
}

}  // namespace

std::string_view name_of(Operation operation) {
  return kOperationNames.at(static_cast<std::size_t>(operation));
}

std::string_view name_of(Verdict verdict) {
  return kVerdictNames.at(static_cast<std::size_t>(verdict));
}

Bytes Vector::wire_bytes() const {
  Bytes all = bytes.value_or("");
  for (const Step& step : steps) {
    if (!step.chunk) break;
    all += *step.chunk;
  }
  return all;
}

void check_case_id(std::string_view id) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '/';
  };
  if (id.empty() || id.starts_with('-') || !std::ranges::all_of(id, is_allowed)) {
    throw Error(
        fmt::format("the id {} must be a path of letters, digits and ._-/", preview(id, 80)));
  }
}

Vector read_vector_header(const Value& json) {
  check_fields(json, {"id", "layer", "op", "rules", "reason", "verdict", "limits", "hex", "value",
                      "steps", "maxErrorLength", "maxMemory"});
  Vector vector;
  vector.id = text_field(json, "id");
  check_case_id(vector.id);
  vector.layer = &find_layer(text_field(json, "layer"));
  vector.operation = static_cast<Operation>(choice_field(json, "op", kOperationNames));
  for (const Value& rule : json["rules"].items())
    check_rule_id(vector.rules.emplace_back(rule.text()));
  if (vector.rules.empty()) throw Error("\"rules\" must be an array of rule ids, and not empty");
  vector.reason = text_field(json, "reason");
  vector.verdict = static_cast<Verdict>(choice_field(json, "verdict", kVerdictNames));
  vector.limits = read_limits(json["limits"], *vector.layer);
  vector.max_error_length = size_field(json, "maxErrorLength");
  vector.max_memory = size_field(json, "maxMemory");
  check_input_and_result(json, vector);
  return vector;
}

Vector read_vector(const Value& json) {
  Vector vector = read_vector_header(json);
  if (vector.decodes_stream()) {
    vector.steps = read_steps(json, vector.verdict);
    return vector;
  }
  if (json.has("hex")) vector.bytes = read_bytes(json["hex"]);
  if (json.has("value")) vector.value = read_notation(json["value"]);
  return vector;
}

std::string write_vector(const Vector& vector) {
  Value json = Value::map({{"id", vector.id},
                           {"layer", vector.layer->name()},
                           {"op", name_of(vector.operation)},
                           {"rules", Value::Array(vector.rules.begin(), vector.rules.end())},
                           {"reason", vector.reason},
                           {"verdict", name_of(vector.verdict)}});
  if (!vector.limits.entries().empty()) json.set("limits", vector.limits);
  if (vector.max_error_length) json.set("maxErrorLength", *vector.max_error_length);
  if (vector.max_memory) json.set("maxMemory", *vector.max_memory);
  if (vector.bytes) json.set("hex", to_hex(*vector.bytes));
  if (vector.value) json.set("value", *vector.value);
  if (is_single_message(vector)) {
    json.set("hex", to_hex(vector.wire_bytes()));
    if (!vector.steps[0].items.empty()) json.set("value", vector.steps[0].items[0]);
  } else if (!vector.steps.empty()) {
    Value::Array& steps = json.set("steps", {}).edit_items();
    for (const Step& step : vector.steps) steps.push_back(write_step(step));
  }
  return to_json(json);
}

}  // namespace wireproof

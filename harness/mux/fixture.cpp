#include "harness/mux/fixture.h"

#include <algorithm>

#include "harness/mux/json_reader.h"

namespace wireproof::mux {
namespace {

std::optional<FixtureStep> read_step(const Value& step) {
  const std::string& verb = step.at(0).text();
  const std::size_t size = step.items().size();
  const std::string& name = step.at(1).text();
  if (verb == "yield" && size == 2) return FixtureStep{StepKind::yield, "", step.at(1)};
  if (size == 1) {
    if (verb == "yield") return FixtureStep{StepKind::yield};
    if (verb == "read") return FixtureStep{StepKind::read};
    if (verb == "echo") return FixtureStep{StepKind::echo};
    if (verb == "release") return FixtureStep{StepKind::release};
    if (verb == "throw") return FixtureStep{StepKind::fail, "gateway/internal"};
  } else if (size == 2 && !name.empty()) {
    if (verb == "wait") return FixtureStep{StepKind::wait, name};
    if (verb == "open") return FixtureStep{StepKind::open, name};
    if (verb == "finally") return FixtureStep{StepKind::finally, name};
  } else if (verb == "fail" && size == 3 && !name.empty() && step.at(2).is_map()) {
    return FixtureStep{StepKind::fail, name, step.at(2)};
  }
  return std::nullopt;
}

// False if an argument's value is wrong.
bool read_arguments(const Value& args, CallPlan& plan) {
  if (!args["steps"].is_array() || !is_lossless_json(args)) return false;
  if (args.has("gate")) {
    if (args["gate"].text().empty()) return false;
    plan.opening_gate = args["gate"].text();
  }
  for (const Value& item : args["steps"].items()) {
    std::optional<FixtureStep> step = read_step(item);
    if (!step) return false;
    plan.steps.push_back(std::move(*step));
  }
  return true;
}

std::optional<std::vector<std::string_view>> parameters_of(std::string_view endpoint) {
  using Names = std::vector<std::string_view>;
  if (endpoint == "fixture/run" || endpoint == "fixture/text") return Names{"steps"};
  if (endpoint == "fixture/late") return Names{"gate", "steps"};
  if (endpoint == "fixture/unary") return Names{};
  return std::nullopt;
}

bool is_method_name(std::string_view endpoint) {
  return std::ranges::count(endpoint, '/') == 1 && !endpoint.starts_with('/') &&
         !endpoint.ends_with('/');
}

// The code with which the open is refused, or nothing.
std::string_view dispatch_call(const Value& payload, CallPlan& plan) {
  const Value& args = payload["args"];
  const bool has_only_args = payload.entries().size() == 1 && args.is_map();
  if (plan.endpoint == "$events") {
    plan.is_specified = false;
    plan.steps = {{StepKind::release},
                  {StepKind::yield, "", Value::map({{"type", "ready"}})},
                  {StepKind::wait, ""}};  // no step can open a gate with no name
    return has_only_args && args.entries().empty() ? "" : "gateway/arguments-invalid";
  }
  if (!is_method_name(plan.endpoint) || !has_only_args) return "gateway/internal";
  const auto parameters = parameters_of(plan.endpoint);
  if (!parameters) {
    plan.is_specified = plan.endpoint.starts_with("fixture/");
    return "gateway/invocation-unavailable";
  }
  if (args.entries().size() != parameters->size() ||
      !std::ranges::all_of(*parameters, [&](std::string_view name) { return args.has(name); })) {
    return "gateway/arguments-invalid";
  }
  if (plan.endpoint == "fixture/unary") return "gateway/signature-invalid";
  plan.takes_only_text = plan.endpoint == "fixture/text";
  plan.is_specified = read_arguments(args, plan);
  return plan.is_specified ? "" : "gateway/input-invalid";
}

}  // namespace

Failure CallPlan::refused_item() const {
  return {"gateway/input-invalid", Value::map({{"endpoint", endpoint}, {"field", "uplink"}})};
}

CallPlan plan_call(const Value& open_frame) {
  CallPlan plan{.endpoint = open_frame["endpoint"].text()};
  const std::string_view refusal = dispatch_call(open_frame["payload"], plan);
  if (!refusal.empty()) plan.refusal = Failure{std::string(refusal)};
  return plan;
}

}  // namespace wireproof::mux

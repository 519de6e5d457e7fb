#include "harness/script/scope.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

constexpr std::size_t kDeepestCall = 64;
constexpr std::size_t kBytesToAUnitOfWork = 16;

Value::Array literal_values(std::vector<Pattern>&& resolved, std::string_view user) {
  Value::Array values;
  for (Pattern& pattern : resolved) {
    if (!pattern.is_literal()) {
      throw Error(fmt::format("{} needs a value, but {} is a pattern", user, describe(pattern)));
    }
    values.push_back(std::move(pattern.value));
  }
  return values;
}

Value join(const Value::Array& parts) {
  std::string text;
  for (const Value& part : parts) text += part.is_text() ? part.text() : to_json(part);
  return text;
}

Value add(const Value::Array& terms) {
  std::uint64_t sum = 0;
  for (const Value& term : terms) sum += static_cast<std::uint64_t>(term.integer());
  return sum;
}

}  // namespace

Scope::Scope(const Script& script, const Value& start) {
  for (const auto& definitions : script.definitions) definitions_.push_back(definitions.get());
  definitions_.push_back(&prelude_of(*script.role));
  for (const auto& [name, value] : start.entries()) set(name, Pattern::literal(value));
}

Pattern Scope::resolve(const Pattern& pattern, const Bindings& locals) {
  spend(1);
  switch (pattern.kind) {
    case Pattern::Kind::json:
      return counted_literal(read_notation(pattern.value));
    case Pattern::Kind::literal:
      return counted_literal(pattern.value);
    case Pattern::Kind::variable:
      return resolve_variable(pattern, locals);
    case Pattern::Kind::call:
      return resolve_call(pattern.name, pattern.children, locals);
    case Pattern::Kind::array:
    case Pattern::Kind::map:
      return resolve_container(pattern, locals);
    default:
      return pattern;
  }
}

Value Scope::evaluate(const Pattern& pattern, const Bindings& locals) {
  std::vector<Pattern> resolved;
  resolved.push_back(resolve(pattern, locals));
  return std::move(literal_values(std::move(resolved), "this line")[0]);
}

Bindings Scope::bind(std::string_view name, std::span<const std::string> parameters,
                     std::span<const Pattern> arguments, const Bindings& locals) {
  if (parameters.size() != arguments.size()) {
    throw Error(fmt::format("{} takes {}, not {}", name, counted(parameters.size(), "argument"),
                            arguments.size()));
  }
  Bindings bound;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    bound[parameters[i]] = resolve(arguments[i], locals);
  return bound;
}

const Definitions::Procedure& Scope::procedure(std::string_view name) const {
  for (const Definitions* definitions : definitions_) {
    const auto found = definitions->procedures.find(name);
    if (found != definitions->procedures.end()) return found->second;
  }
  throw Error(fmt::format("no block is defined as \"{}\"", name));
}

Value Scope::variables() const {
  Value::Map known;
  for (const auto& [name, pattern] : variables_) known.push_back({name, known_parts(pattern)});
  return known;
}

void Scope::spend(std::size_t work) {
  work_ += work;
  if (work_ > 4 * max_recipe_parts)
    throw Error(fmt::format("the case takes more than {} steps", 4 * max_recipe_parts));
}

Pattern Scope::resolve_variable(const Pattern& variable, const Bindings& locals) {
  std::string_view path = variable.name;
  const auto take_name = [&] {
    const std::string_view name = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    return name;
  };
  const std::string_view name = take_name();
  const Bindings& holder = locals.contains(name) ? locals : variables_;
  const auto found = holder.find(name);
  Pattern resolved = found != holder.end() ? found->second : resolve_call(name, {}, {});
  spend_on(resolved, 0);
  while (!path.empty()) resolved = Pattern::literal(known_parts(resolved)[take_name()]);
  return resolved;
}

Pattern Scope::resolve_call(std::string_view name, std::span<const Pattern> arguments,
                            const Bindings& locals) {
  for (const Definitions* definitions : definitions_) {
    const auto found = definitions->functions.find(name);
    if (found == definitions->functions.end()) continue;
    const Bindings bound = bind(name, found->second.parameters, arguments, locals);
    if (++depth_ > kDeepestCall) {
      throw Error(
          fmt::format("${} is defined through itself, or more than {} deep", name, kDeepestCall));
    }
    Pattern resolved = resolve(found->second.body, bound);
    --depth_;
    return resolved;
  }
  Pattern call{.kind = Pattern::Kind::call, .name = std::string(name)};
  for (const Pattern& argument : arguments) call.children.push_back(resolve(argument, locals));
  if (!arguments.empty()) {
    if (name == "join")
      return Pattern::literal(join(literal_values(std::move(call.children), "$join")));
    if (name == "add")
      return Pattern::literal(add(literal_values(std::move(call.children), "$add")));
    if (name == "either" || name == "both" || name == "not" || name == "optional") return call;
  }
  throw Error(fmt::format("${} is not defined", name));
}

Pattern Scope::resolve_container(const Pattern& container, const Bindings& locals) {
  Pattern resolved{.kind = container.kind,
                   .keys = container.keys,
                   .allows_more_keys = container.allows_more_keys};
  if (++nesting_ > kMaxValueDepth)
    throw Error(fmt::format("a value is over {} deep", kMaxValueDepth));
  for (const Pattern& child : container.children)
    resolved.children.push_back(resolve(child, locals));
  --nesting_;
  const bool is_recipe = std::ranges::any_of(container.keys, is_notation_tag);
  const bool is_known =
      !container.allows_more_keys && std::ranges::all_of(resolved.children, &Pattern::is_literal);
  if (!is_known && !is_recipe) return resolved;
  Value::Array values = literal_values(std::move(resolved.children), "a recipe");
  if (container.kind == Pattern::Kind::array) return Pattern::literal(std::move(values));
  Value::Map entries;
  for (std::size_t i = 0; i < values.size(); ++i) {
    entries.push_back(
        {container.keys[i], is_recipe ? write_notation(values[i]) : std::move(values[i])});
  }
  return is_recipe ? counted_literal(read_notation(std::move(entries)))
                   : Pattern::literal(std::move(entries));
}

Pattern Scope::counted_literal(Value value) {
  Pattern literal = Pattern::literal(std::move(value));
  spend_on(literal, 0);
  return literal;
}

void Scope::spend_on(const Pattern& resolved, std::size_t depth) {
  const ValueExtent extent = measure(resolved.value);
  if (depth + extent.depth > kMaxValueDepth)
    throw Error(fmt::format("a value is over {} deep", kMaxValueDepth));
  spend(extent.parts + (extent.string_bytes / kBytesToAUnitOfWork));
  for (const Pattern& child : resolved.children) spend_on(child, depth + 1);
}

}  // namespace wireproof

#pragma once

#include <map>
#include <span>
#include <string>

#include "harness/script/script.h"

namespace wireproof {

using Bindings = std::map<std::string, Pattern, std::less<>>;

// The names that a playing script can see. Every method throws Error on a faulty script.
class Scope {
 public:
  // The fields of `start` become variables.
  Scope(const Script& script, const Value& start);

  // `locals` are the parameters and counters around the pattern.
  Pattern resolve(const Pattern& pattern, const Bindings& locals);
  // For what is sent, which cannot have open parts.
  Value evaluate(const Pattern& pattern, const Bindings& locals);
  Bindings bind(std::string_view name, std::span<const std::string> parameters,
                std::span<const Pattern> arguments, const Bindings& locals);

  void set(const std::string& name, Pattern resolved) { variables_[name] = std::move(resolved); }
  const Definitions::Procedure& procedure(std::string_view name) const;
  Value variables() const;

  // Counts work against the script's budget, so that no script runs away.
  void spend(std::size_t work);

 private:
  Pattern resolve_variable(const Pattern& variable, const Bindings& locals);
  Pattern resolve_call(std::string_view name, std::span<const Pattern> arguments,
                       const Bindings& locals);
  Pattern resolve_container(const Pattern& container, const Bindings& locals);
  Pattern counted_literal(Value value);
  void spend_on(const Pattern& resolved, std::size_t depth);

  std::vector<const Definitions*> definitions_;
  Bindings variables_;
  std::size_t depth_ = 0;    // of calls
  std::size_t nesting_ = 0;  // of containers
  std::size_t work_ = 0;
};

}  // namespace wireproof

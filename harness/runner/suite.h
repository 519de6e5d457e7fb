#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/core/result.h"
#include "harness/core/vector.h"
#include "harness/script/script.h"

namespace wireproof {

// A vector or a script.
struct Case {
  std::string id;
  std::vector<std::string> rules;
  std::string reason;
  std::string source;     // FILE:LINE
  std::string_view text;  // as it stands in the file
  std::shared_ptr<const Script> script;

  // Expands a vector's recipes. Throws an Error that names the source.
  Vector vector() const;
  bool is_stress() const { return is_stress_case(id); }
  CaseResult new_result() const { return {id, rules, reason, source}; }
};

using Selection = std::vector<const Case*>;

class Suite {
 public:
  Suite() = default;
  Suite(Suite&&) noexcept = default;

  static Suite built_in();

  // A file, or every .jsonl and .script file under a folder. Like add_text, it throws an Error with
  // the file, line and cause.
  void add_path(const std::filesystem::path& path);
  // The name's ending tells vectors from scripts.
  void add_text(const std::string& name, std::string text);

  const std::deque<Case>& cases() const { return cases_; }
  const Case* find(const std::string& id) const;
  // The cases that match any glob, in the suite's order. A glob also selects the cases below it, as
  // a folder does. With no globs, all of them. Stress cases need a glob that says "stress". Throws
  // Error if a glob matches nothing.
  Selection select(std::span<const std::string> globs) const;

 private:
  void add_cases(std::string_view name, std::string_view text);
  void add(Case entry);

  std::deque<std::string> texts_;
  std::deque<Case> cases_;
  std::unordered_map<std::string_view, const Case*> by_id_;
};

// "I/N", counting from 1. Throws Error.
Selection take_shard(const Selection& all, std::string_view shard);

}  // namespace wireproof

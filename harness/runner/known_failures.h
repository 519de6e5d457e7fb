#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/runner/suite.h"

namespace wireproof {

// A list of the cases that a candidate is known to fail: an id or a glob on each line, then
// optionally `#` and the reason.
class KnownFailures {
 public:
  struct Entry {
    std::string glob;
    std::string reason;
    std::size_t line = 0;
  };

  KnownFailures() = default;
  // Throws an Error with the file, line and cause.
  KnownFailures(std::string text, std::string file);

  const std::vector<Entry>& entries() const { return entries_; }
  // Null if the case is not listed.
  const Entry* find(const std::string& id) const;
  // Makes a listed case a known failure or an unexpected pass.
  void apply(CaseResult& result) const;
  // A sentence for each entry that matches no case of the suite.
  std::vector<std::string> stale_entries(const Suite& suite) const;
  // The list as it should be after these results. Comments and entries that still hold are kept.
  std::string mended(const Suite& suite, const std::vector<CaseResult>& results) const;

 private:
  std::string text_;
  std::string file_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> exact_;
  std::vector<std::size_t> globs_;
};

}  // namespace wireproof

#include "harness/runner/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "harness/core/embedded.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

bool has_ending(std::string_view name, std::string_view ending) {
  return lower_case(name).ends_with(ending);
}

bool holds_cases(std::string_view name) {
  return has_ending(name, ".script") ||
         (has_ending(name, ".jsonl") && !name.ends_with("/rules.jsonl"));
}

bool selects(const std::string& glob, std::string_view id) {
  if (is_stress_case(id) && !glob.contains("stress")) return false;
  if (glob_matches(glob, id)) return true;
  return id.starts_with(glob) && (glob.ends_with('/') || id[glob.size()] == '/');
}

}  // namespace

Vector Case::vector() const {
  try {
    return read_vector(parse_json(text));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", source, error.what()));
  }
}

Suite Suite::built_in() {
  Suite suite;
  for (const EmbeddedFile& file : embedded_files()) {
    if (holds_cases(file.path)) suite.add_cases(file.path, file.text);
  }
  return suite;
}

void Suite::add_path(const std::filesystem::path& path) {
  const std::size_t before = cases_.size();
  std::vector<std::string> files;
  if (std::filesystem::is_directory(path)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
      const bool is_hidden = entry.path().filename().string().starts_with('.');
      if (entry.is_regular_file() && !is_hidden && holds_cases(entry.path().string()))
        files.push_back(entry.path());
    }
    std::ranges::sort(files);
  } else {
    files.push_back(path);
  }
  for (const std::string& file : files) add_text(file, read_file(file));
  if (cases_.size() == before) {
    throw Error(fmt::format(
        "{} has no cases: vectors go in .jsonl files and scripts in .script files", path.string()));
  }
}

void Suite::add_text(const std::string& name, std::string text) {
  const std::size_t before = cases_.size();
  add_cases(name, texts_.emplace_back(std::move(text)));
  // A bad recipe should show now, and whether or not the case is selected.
  for (std::size_t i = before; i < cases_.size(); ++i) {
    if (!cases_[i].script) cases_[i].vector();
  }
}

void Suite::add_cases(std::string_view name, std::string_view text) {
  if (!has_ending(name, ".script")) {
    for_each_line(text, name, [&](std::string_view line, std::size_t number) {
      Vector header = read_vector_header(parse_json(line));
      add({std::move(header.id), std::move(header.rules), std::move(header.reason),
           fmt::format("{}:{}", name, number), line, nullptr});
    });
    return;
  }
  for (Script& parsed : parse_scripts(text, name)) {
    auto script = std::make_shared<const Script>(std::move(parsed));
    const std::string source = fmt::format("{}:{}", name, script->line);
    try {
      add({script->id, script->rules, script->why, source, script->text, script});
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", source, error.what()));
    }
  }
}

void Suite::add(Case entry) {
  if (const Case* twin = find(entry.id)) {
    throw Error(fmt::format("the id {} is already taken, at {}", entry.id, twin->source));
  }
  const Case& added = cases_.emplace_back(std::move(entry));
  by_id_.emplace(added.id, &added);
}

const Case* Suite::find(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

Selection Suite::select(std::span<const std::string> globs) const {
  const std::string everything = "*";
  if (globs.empty()) globs = {&everything, 1};
  std::vector<bool> used(globs.size());
  Selection selection;
  for (const Case& entry : cases_) {
    bool selected = false;
    for (std::size_t i = 0; i < globs.size(); ++i) {
      if (selects(globs[i], entry.id)) used[i] = selected = true;
    }
    if (selected) selection.push_back(&entry);
  }
  for (std::size_t i = 0; i < globs.size(); ++i) {
    if (!used[i])
      throw Error(
          fmt::format("no case matches {}; `wireproof list` shows them", shell_quote(globs[i])));
  }
  return selection;
}

Selection take_shard(const Selection& all, std::string_view shard) {
  const auto number = [](std::string_view digits) {
    std::size_t value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  const std::size_t slash = shard.find('/');
  const std::size_t index = number(shard.substr(0, slash));
  const std::size_t count = slash == std::string_view::npos ? 0 : number(shard.substr(slash + 1));
  if (index == 0 || index > count) throw Error("a shard is I/N, with I from 1 to N");
  Selection part;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i % count == index - 1) part.push_back(all[i]);
  }
  if (part.empty())
    throw Error(fmt::format("shard {} of {} has no case", shard, counted(all.size(), "case")));
  return part;
}

}  // namespace wireproof

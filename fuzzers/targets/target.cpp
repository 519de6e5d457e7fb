#include "fuzzers/targets/target.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/text.h"

namespace wireproof::fuzz {

std::span<const Target> all_targets() {
  static const std::vector<Target> kTargets = [] {
    std::vector<Target> targets;
    for (const auto part : {codec_targets, role_targets, parser_targets}) {
      std::ranges::move(part(), std::back_inserter(targets));
    }
    return targets;
  }();
  return kTargets;
}

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const Target& target : all_targets()) names.push_back(target.name);
  return names;
}

const Target& find_target(std::string_view name) {
  std::string names;
  for (const Target& target : all_targets()) {
    if (target.name == name) return target;
    names += " " + target.name;
  }
  throw Error(fmt::format("there is no fuzz target \"{}\"; there are:{}", printable(name), names));
}

}  // namespace wireproof::fuzz

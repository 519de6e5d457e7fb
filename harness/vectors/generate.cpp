#include "harness/vectors/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "fuzzers/generators/generators.h"
#include "harness/core/catalogue.h"
#include "harness/core/protocol.h"
#include "harness/core/text.h"
#include "harness/vectors/fingerprint.h"

namespace wireproof {
namespace {

// Ten times the wait for the rarest rule that a layer's generator reaches.
constexpr std::size_t kMostMisses = 5000;

bool is_chosen(const std::vector<std::string>& globs, std::string_view name) {
  return globs.empty() ||
         std::ranges::any_of(globs, [&](const auto& glob) { return glob_matches(glob, name); });
}

// One layer's vectors. Each layer has its own choices, so choosing layers changes no vector.
class LayerSupply {
 public:
  LayerSupply(const Layer& layer, const GenerateOptions& options)
      : layer_(layer),
        options_(options),
        choices_(generators::Choices::from_seed(
            fingerprint(fmt::format("{} {}", layer.name(), options.seed)))) {}

  // False once the layer has nothing new for the chosen rules.
  bool add_one(FileSet& files) {
    const auto is_wanted = [&](const std::string& rule) { return is_chosen(options_.rules, rule); };
    while (misses_++ < kMostMisses) {
      Vector vector = generators::generate_vector(choices_, layer_);
      if (std::ranges::none_of(vector.rules, is_wanted)) continue;
      if (!seen_.insert(fingerprint_of_input(vector)).second) continue;
      vector.id = fmt::format("generated/{}/{}/{}", layer_.name(), options_.seed, seen_.size());
      files[fmt::format("{}-seed-{}.jsonl", layer_.name(), options_.seed)] +=
          write_vector(vector) + '\n';
      misses_ = 0;
      return true;
    }
    return false;
  }

 private:
  const Layer& layer_;
  const GenerateOptions& options_;
  generators::Choices choices_;
  std::unordered_set<std::uint64_t> seen_;
  std::size_t misses_ = 0;
};

void check_each_matches(const std::vector<std::string>& globs,
                        const std::vector<std::string_view>& names, std::string_view what,
                        std::string_view advice) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(names, [&](auto name) { return glob_matches(glob, name); })) {
      throw Error(fmt::format("no {} matches {}; {}", what, shell_quote(glob), advice));
    }
  }
}

std::vector<LayerSupply> supplies_for(const GenerateOptions& options) {
  std::vector<LayerSupply> supplies;
  std::vector<std::string_view> layers;
  for (const Protocol& protocol : protocols()) {
    for (const Layer* layer : protocol.layers) {
      layers.push_back(layer->name());
      if (is_chosen(options.layers, layer->name())) supplies.emplace_back(*layer, options);
    }
  }
  check_each_matches(options.layers, layers, "layer",
                     fmt::format("choose from {}", fmt::join(layers, ", ")));
  std::vector<std::string_view> rules;
  for (const Rule& rule : all_rules()) rules.push_back(rule.id);
  check_each_matches(options.rules, rules, "rule", "`wireproof list --rules` shows them");
  return supplies;
}

}  // namespace

GeneratedSet generate_vectors(const GenerateOptions& options) {
  std::vector<LayerSupply> supplies = supplies_for(options);
  GeneratedSet set;
  for (bool grew = true; grew;) {
    const std::size_t before = set.count;
    for (LayerSupply& supply : supplies) {
      if (set.count < options.count && supply.add_one(set.files)) ++set.count;
    }
    grew = set.count > before;
  }
  if (set.count == 0) {
    throw Error(
        "those layers generate no vector for those rules; rules of servers and clients have "
        "scripts instead");
  }
  return set;
}

}  // namespace wireproof

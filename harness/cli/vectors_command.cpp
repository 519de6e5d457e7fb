#include <fmt/core.h>

#include <random>

#include "harness/cli/common_options.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/core/notation.h"
#include "harness/core/text.h"
#include "harness/vectors/add.h"
#include "harness/vectors/export.h"
#include "harness/vectors/generate.h"
#include "harness/vectors/verify.h"

namespace wireproof {
namespace {

struct GenerateVectorsCommand {
  GenerateOptions options{.seed = std::random_device()()};
  std::string folder;

  void add_to(Command& command) {
    command.option("--out", "DIR", folder, "The folder to write to").required();
    command.option("--seed", "N", options.seed,
                   "The same seed gives the same files (default: random)");
    command.option("--count", "N", options.count, "How many vectors in all (default 1000)")
        .between(1, 1'000'000);
    command.option("--layer", "GLOB", options.layers, "Only these layers (repeatable)");
    command.option("--rule", "GLOB", options.rules, "Only vectors about these rules (repeatable)");
  }

  int run() const {
    const GeneratedSet set = generate_vectors(options);
    write_new_files(folder, set.files);
    print(fmt::format("Wrote {} from seed {} to {}.\n", counted(set.count, "vector"), options.seed,
                      folder));
    if (set.count < options.count) print("Those rules gave no more distinct inputs.\n");
    print(fmt::format("Run them with: {} run 'generated/*' --vectors {} -- ADAPTER\n",
                      shell_quote(program_name()), shell_quote(folder)));
    return kExitOk;
  }
};

struct AddVectorCommand {
  std::string layer_name;
  // Lists, so that an empty argument differs from none.
  std::vector<std::string> files, hexes, values;
  std::string out, id, reason;
  std::vector<std::string> rules;
  LimitOptions limits;

  void add_to(Command& command) {
    command.option("LAYER", "", layer_name, "The codec").one_of(layer_names()).required();
    command.option("FILE", "", files, "Bytes to decode; - is standard input");
    command.option("--hex", "HEX", hexes, "Bytes to decode, in hex");
    command.option("--value", "JSON", values, "A value to encode");
    command.option("--out", "PATH", out,
                   "The .jsonl file to append to, or its folder (default: print)");
    command.option("--id", "ID", id, "The vector's id (default: from a hash of the input)");
    command.option("--reason", "TEXT", reason, "Why the result is right");
    command.option("--rule", "RULE", rules, "A rule to blame before the one found (repeatable)");
    limits.add_to(command);
  }

  Vector judge_input() const {
    if (files.size() + hexes.size() + values.size() != 1)
      throw Error("give one input: a file, --hex or --value");
    const Layer& layer = find_layer(layer_name);
    const Limits chosen = limits.read(layer.limits());
    if (!values.empty())
      return vector_for_value(layer, read_notation(parse_json(values[0])), chosen);
    return vector_for_bytes(layer, hexes.empty() ? read_file(files[0]) : from_hex(hexes[0]),
                            chosen);
  }

  int run() const {
    Vector vector = judge_input();
    if (!id.empty()) vector.id = id;
    if (!reason.empty()) vector.reason = reason;
    for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
      std::erase(vector.rules, *rule);
      vector.rules.insert(vector.rules.begin(), *rule);
    }
    const std::string line = write_vector(vector);
    read_vector(parse_json(line));  // throws on an id, rule or size that no file may have
    if (out.empty()) {
      print(line + '\n');
      return kExitOk;
    }
    if (std::filesystem::is_regular_file(out) && !out.ends_with(".jsonl"))
      throw Error("a vector file's name ends in .jsonl");
    const std::filesystem::path file = out.ends_with(".jsonl")
                                           ? std::filesystem::path(out)
                                           : std::filesystem::path(out) / "added.jsonl";
    append_vector(file, vector);
    print(fmt::format("Added {} to {}: {} under {}.\n", vector.id, file.string(),
                      name_of(vector.verdict), vector.rules.front()));
    return kExitOk;
  }
};

struct VerifyVectorsCommand {
  std::vector<std::string> paths;

  void add_to(Command& command) {
    command.option("PATH", "", paths, "Folders or files (default: the built-in suite)");
  }

  int run() const {
    const Suite built_in = Suite::built_in();
    Suite own;
    for (const std::string& path : paths) own.add_path(path);
    const Suite& suite = paths.empty() ? built_in : own;
    std::size_t wrong = 0;
    std::size_t warnings = 0;
    for (const Case& each : suite.cases()) {
      std::optional<CaseFlaw> flaw = verify_case(each);
      if (const Case* twin = built_in.find(each.id);
          !flaw && twin != nullptr && twin->text != each.text) {
        flaw = CaseFlaw{true, "the built-in suite has another case with this id"};
      }
      if (!flaw) continue;
      ++(flaw->is_wrong ? wrong : warnings);
      print(printable(fmt::format("{}: {}: {}: {}\n", each.source,
                                  flaw->is_wrong ? "wrong" : "warning", each.id, flaw->message)));
    }
    print(fmt::format("Verified {}: {} wrong, {}.\n", counted(suite.cases().size(), "case"), wrong,
                      counted(warnings, "warning")));
    return wrong == 0 ? kExitOk : kExitRuleBroken;
  }
};

struct ExportVectorsCommand {
  std::vector<std::string> globs;
  std::string folder;
  bool with_large = false;
  SuiteOptions suite_options;

  void add_to(Command& command) {
    command.option("GLOB", "", globs, "Case ids (default: all vectors)");
    command.option("--out", "DIR", folder, "The folder to write to").required();
    command.flag("--large", with_large, "Also write vectors that expand past 256 KiB");
    suite_options.add_to(command);
  }

  int run() const {
    const Suite suite = suite_options.load();
    const ExportedSet set = export_vectors(suite.select(globs), with_large);
    if (set.count == 0) {
      throw Error(set.large_left_out > 0
                      ? "those vectors are all large; --large writes them"
                      : "those cases are all scripts, which need Wireproof to run");
    }
    write_new_files(folder, set.files);
    print(fmt::format("Wrote {} to {}.\n", counted(set.count, "vector"), folder));
    if (set.large_left_out > 0) {
      print(fmt::format("Left out {}; --large writes those too.\n",
                        counted(set.large_left_out, "large vector")));
    }
    return kExitOk;
  }
};

template <class Subcommand>
void add_vectors_subcommand(Command command) {
  const auto subcommand = std::make_shared<Subcommand>();
  subcommand->add_to(command);
  command.action([subcommand] { return subcommand->run(); });
}

}  // namespace

void add_vectors_command(Command& program) {
  Command vectors = program.add("vectors", "Generate, add, verify or export vectors");
  add_vectors_subcommand<GenerateVectorsCommand>(
      vectors.add("generate", "Make new vectors from a seed",
                  "  wireproof vectors generate --seed 1 --count 5000 --out mine\n"
                  "  wireproof vectors generate --layer 'pi-*' --rule pi.cbor.utf8 --out mine"));
  add_vectors_subcommand<AddVectorCommand>(vectors.add(
      "add", "Make a vector from bytes or a value, with its verdict and rule",
      "  wireproof vectors add pi-cbor --hex c100 --out mine\n"
      "  wireproof vectors add pi-client --value '{\"type\":\"hello\",\"version\":8}'"));
  add_vectors_subcommand<VerifyVectorsCommand>(
      vectors.add("verify", "Check vectors and scripts against their format and the reference",
                  "  wireproof vectors verify mine"));
  add_vectors_subcommand<ExportVectorsCommand>(
      vectors.add("export", "Write vectors as plain JSON for your own unit tests",
                  "  wireproof vectors export 'pi/*' --out testdata\n"
                  "  wireproof vectors export 'generated/*' --vectors mine --out testdata"));
}

}  // namespace wireproof

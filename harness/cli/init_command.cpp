#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/cli/command_line.h"
#include "harness/core/embedded.h"
#include "harness/core/error.h"
#include "harness/core/files.h"
#include "harness/core/text.h"

namespace wireproof {
namespace {

// The files are those of harness/cli/starters/LANGUAGE.
struct Starter {
  std::string_view language;
  std::string_view file_to_fill;
  // Shell commands, with {0} for the folder and {1} for this program.
  std::string_view commands;
};

constexpr auto kStarters = std::to_array<Starter>({
    {"go", "candidate.go",
     "  go build -o {0}/adapter {0}/*.go\n"
     "  {1} run -- {0}/adapter\n"},
    {"python", "candidate.py", "  {1} run -- python3 {0}/adapter.py\n"},
    {"rust", "src/candidate.rs",
     "  cargo build --release --manifest-path {0}/Cargo.toml\n"
     "  {1} run -- {0}/target/release/adapter\n"},
    {"typescript", "candidate.mts",
     "  {1} run -- node {0}/adapter.mts\n"
     "Before Node 22.18, install the package tsx and use `node --import tsx`.\n"},
});

struct InitCommand {
  std::string language;
  std::string folder = "wireproof-adapter";

  int run() const {
    const Starter& starter = *std::ranges::find(kStarters, language, &Starter::language);
    const std::filesystem::path root = std::filesystem::path(folder + "/").parent_path();
    if (folder.empty()) throw Error("the folder's name is empty");
    const std::string prefix = fmt::format("harness/cli/starters/{}/", language);
    std::vector<std::pair<std::filesystem::path, std::string_view>> files;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path.starts_with(prefix) && !file.path.contains("__pycache__"))
        files.emplace_back(root / file.path.substr(prefix.size()), file.text);
    }
    for (const auto& [path, text] : files) {
      if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
        throw Error(fmt::format("{} exists, so nothing was written; name another folder after {}",
                                path.string(), language));
      }
    }
    for (const auto& [path, text] : files) {
      write_file(path, text, IfExists::refuse);
      print(fmt::format("Wrote {}\n", path.string()));
    }
    print(fmt::format("\nFill in the calls marked TODO in {}. Then judge your library:\n",
                      (root / starter.file_to_fill).string()));
    print(fmt::format(fmt::runtime(starter.commands), shell_quote(root.string()),
                      shell_quote(program_name())));
    return kExitOk;
  }
};

}  // namespace

void add_init_command(Command& program) {
  Command command = program.add("init", "Write a starter adapter",
                                "  wireproof init go\n  wireproof init python tests/adapter");
  const auto init = std::make_shared<InitCommand>();
  std::vector<std::string> languages;
  languages.reserve(kStarters.size());
  for (const Starter& starter : kStarters) languages.emplace_back(starter.language);
  command.option("LANGUAGE", "", init->language, "Your library's language")
      .required()
      .one_of(languages);
  command.option("DIR", "", init->folder, "Where to write it (default: wireproof-adapter)");
  command.action([init] { return init->run(); });
}

}  // namespace wireproof

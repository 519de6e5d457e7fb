#include <fmt/format.h>

#include "harness/cli/command_line.h"
#include "harness/core/files.h"

namespace wireproof {
namespace {

// The words that may follow a path of commands, such as "wireproof vectors add".
struct CompletionEntry {
  std::string path;
  std::vector<std::string> words;
  std::vector<std::string> options;
  bool takes_files = false;
};

void collect_completions(const Command::Outline& outline, const std::string& path,
                         std::vector<CompletionEntry>& entries) {
  CompletionEntry entry{path, outline.choices, outline.options, outline.commands.empty()};
  for (const Command::Outline& command : outline.commands) {
    entry.words.push_back(command.name);
    collect_completions(command, path + ' ' + command.name, entries);
  }
  entries.push_back(std::move(entry));
}

// Entries come innermost first, so the first pattern that matches is the right one.
std::string bash_completion(const std::vector<CompletionEntry>& entries) {
  std::string arms;
  for (const CompletionEntry& entry : entries) {
    arms += fmt::format("    '{} '*) choices='{}' options='{}' ;;\n", entry.path,
                        fmt::join(entry.words, " "), fmt::join(entry.options, " "));
  }
  return fmt::format(R"sh(_wireproof() {{
  local typed=wireproof current=${{COMP_WORDS[COMP_CWORD]}} choices options i
  for ((i = 1; i < COMP_CWORD; i++)); do typed="$typed ${{COMP_WORDS[i]}}"; done
  case "$typed " in
    *' -- '*) ;;
{}  esac
  case $current in
    -*) choices=$options ;;
    *) [[ ${{typed##* }} != -* ]] || choices= ;;
  esac
  COMPREPLY=($(compgen -W "$choices" -- "$current"))
}}
complete -o default -F _wireproof wireproof
)sh",
                     arms);
}

std::string fish_completion(const std::vector<CompletionEntry>& entries) {
  std::string script = R"sh(function __wireproof_in
    set -l typed (commandline -opc)
    set typed[1] wireproof
    not contains -- -- $typed; and string match -qr -- "^$argv[1]" "$typed"
end
)sh";
  for (const CompletionEntry& entry : entries) {
    const std::string start = fmt::format("complete -c wireproof -n '__wireproof_in \"{}{}\"'",
                                          entry.path, entry.takes_files ? "\\\\b" : "\\\\z");
    if (!entry.words.empty()) {
      script += fmt::format("{}{} -a '{}'\n", start, entry.takes_files ? "" : " -f",
                            fmt::join(entry.words, " "));
    }
    for (const std::string& option : entry.options)
      script += fmt::format("{} -l {}\n", start, option.substr(2));
  }
  return script;
}

}  // namespace

void add_completion_command(Command& program) {
  Command command = program.add("completion", "Print a completion script for a shell",
                                "  source <(wireproof completion bash)\n"
                                "  wireproof completion fish | source");
  const auto shell = std::make_shared<std::string>();
  command.option("SHELL", "", *shell, "The shell").required().one_of({"bash", "zsh", "fish"});
  command.action([program, shell] {
    std::vector<CompletionEntry> entries;
    collect_completions(program.outline(), "wireproof", entries);
    if (*shell == "zsh") print("autoload -U +X bashcompinit && bashcompinit\n");
    print(*shell == "fish" ? fish_completion(entries) : bash_completion(entries));
    return kExitOk;
  });
}

}  // namespace wireproof

#include "harness/cli/command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "harness/core/error.h"

namespace wireproof {
namespace {

std::string& stored_program_name() {
  static std::string name = "wireproof";
  return name;
}

}  // namespace

struct Command::Program {
  std::map<const CLI::App*, std::function<int()>> actions;
  std::map<const CLI::App*, std::vector<std::string>*> candidate_commands;
  std::map<const CLI::Option*, std::vector<std::string>> choices;
};

Command::Argument& Command::Argument::required() {
  option_->required();
  return *this;
}

Command::Argument& Command::Argument::one_of(const std::vector<std::string>& choices) {
  program_->choices[option_] = choices;
  const std::string listed = CLI::detail::join(choices, ", ");
  option_->description(option_->get_description() + ": " + listed);
  option_->check([choices, listed](const std::string& word) {
    return std::ranges::find(choices, word) != choices.end() ? ""
                                                             : word + " is not one of " + listed;
  });
  return *this;
}

Command::Argument& Command::Argument::between(double lowest, double highest) {
  option_->check([=](const std::string& word) {
    const double number = std::strtod(word.c_str(), nullptr);
    if (number >= lowest && number <= highest) return std::string();
    return fmt::format("{} is not from {} to {}", word, lowest, highest);
  });
  return *this;
}

int Command::run_program(int argc, char** argv, const std::function<void(Command&)>& add_commands) {
  const std::vector<std::string> words(argv, argv + argc);
  if (!words.empty()) stored_program_name() = words[0];
  const auto dashes = std::ranges::find(words, "--");

  CLI::App app(
      "Conformance suite and fuzzer for pi protocol 8 and the DeepSeek Harness stream mux.",
      "wireproof");
  app.set_version_flag("--version", "wireproof " WIREPROOF_VERSION);
  app.get_formatter()->column_width(28);
  app.footer(
      "Exit status: 0 nothing wrong, 1 a rule is broken, 2 it could not be judged.\n"
      "`wireproof COMMAND --help` has examples.");
  Program program;
  Command root(&app, &program);
  add_commands(root);
  try {
    app.parse(static_cast<int>(dashes - words.begin()), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitOk : kExitCannotJudge;
  }

  const CLI::App* chosen = &app;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
  if (!program.actions.contains(chosen)) {
    std::cerr << chosen->help(chosen == &app ? "" : "wireproof");
    return kExitCannotJudge;
  }
  if (dashes != words.end()) {
    if (!program.candidate_commands.contains(chosen))
      throw Error(chosen->get_name() + " takes no command after --");
    if (dashes + 1 == words.end()) throw Error("the candidate's command must follow --");
    program.candidate_commands[chosen]->assign(dashes + 1, words.end());
  }
  return program.actions[chosen]();
}

Command Command::add(const std::string& name, const std::string& summary,
                     const std::string& examples) {
  app_->require_subcommand(0, 1);
  CLI::App* command = app_->add_subcommand(name, summary);
  command->footer(examples.empty() ? "" : "Examples:\n" + examples);
  return {command, program_};
}

void Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
}

template <class Target>
Command::Argument Command::option(const std::string& name, const std::string& placeholder,
                                  Target& target, const std::string& help) {
  CLI::Option* option = app_->add_option(name, target, help)->type_name(placeholder);
  if (!option->get_positional()) option->allow_extra_args(false);
  Argument argument(option, program_);
  if constexpr (std::is_same_v<Target, std::uint64_t>)
    argument.between(0, static_cast<double>(UINT64_MAX));
  return argument;
}

template Command::Argument Command::option(const std::string&, const std::string&, std::string&,
                                           const std::string&);
template Command::Argument Command::option(const std::string&, const std::string&, std::uint64_t&,
                                           const std::string&);
template Command::Argument Command::option(const std::string&, const std::string&, double&,
                                           const std::string&);
template Command::Argument Command::option(const std::string&, const std::string&,
                                           std::vector<std::string>&, const std::string&);

void Command::candidate_command(std::vector<std::string>& target) {
  program_->candidate_commands[app_] = &target;
}

void Command::action(std::function<int()> run) { program_->actions[app_] = std::move(run); }

Command::Outline Command::outline() const {
  Outline outline{.name = app_->get_name()};
  for (const CLI::Option* option : std::as_const(*app_).get_options()) {
    for (const std::string& name : option->get_lnames()) outline.options.push_back("--" + name);
    if (option->get_positional() && program_->choices.contains(option)) {
      const std::vector<std::string>& choices = program_->choices[option];
      outline.choices.insert(outline.choices.end(), choices.begin(), choices.end());
    }
  }
  for (CLI::App* command : app_->get_subcommands([](const CLI::App*) { return true; })) {
    outline.commands.push_back(Command(command, program_).outline());
  }
  return outline;
}

const std::string& program_name() { return stored_program_name(); }

}  // namespace wireproof

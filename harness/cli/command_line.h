#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace wireproof {

constexpr int kExitOk = 0;
constexpr int kExitRuleBroken = 1;
constexpr int kExitCannotJudge = 2;

// A command of the program, in front of CLI11, which is too slow to compile in every file.
// The file harness/cli/NAME_command.cpp defines `void add_NAME_command(Command& program)`.
//
// A name such as "--jobs,-j" is an option, and any other a positional argument. Every target must
// live as long as the action does, so keep them in a struct that the action holds.
class Command {
  struct Program;

 public:
  class Argument {
   public:
    Argument(CLI::Option* option, Program* program) : option_(option), program_(program) {}
    Argument& required();
    Argument& one_of(const std::vector<std::string>& choices);
    Argument& between(double lowest, double highest);

   private:
    CLI::Option* option_;
    Program* program_;
  };

  // Parses the arguments, runs the chosen command's action, and returns the exit status.
  static int run_program(int argc, char** argv, const std::function<void(Command&)>& add_commands);

  Command add(const std::string& name, const std::string& summary,
              const std::string& examples = {});

  void flag(const std::string& name, bool& target, const std::string& help);
  // `placeholder` stands for the value in the help. A repeatable option takes one value each time.
  // The target is a std::string, std::uint64_t, double or std::vector<std::string>.
  template <class Target>
  Argument option(const std::string& name, const std::string& placeholder, Target& target,
                  const std::string& help);
  // The words after "--": the candidate's command.
  void candidate_command(std::vector<std::string>& target);
  void action(std::function<int()> run);

  // For generating shell completion: the words that may follow this command.
  struct Outline {
    std::string name;
    std::vector<std::string> options;
    std::vector<std::string> choices;  // of its positional arguments
    std::vector<Outline> commands;
  };
  Outline outline() const;

 private:
  Command(CLI::App* app, Program* program) : app_(app), program_(program) {}

  CLI::App* app_;
  Program* program_;
};

// How this program was called, for commands that it prints.
const std::string& program_name();

}  // namespace wireproof

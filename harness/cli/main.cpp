#include <cstdio>
#include <exception>

#include "command_list.h"
#include "harness/candidate/cleanup.h"
#include "harness/cli/command_line.h"
#include "harness/core/error.h"
#include "harness/core/text.h"

namespace wireproof {

#define WIREPROOF_DECLARE(name) void add_##name##_command(Command& program);
WIREPROOF_COMMANDS(WIREPROOF_DECLARE)

namespace {

void add_commands(Command& program) {
#define WIREPROOF_ADD(name) add_##name##_command(program);
  WIREPROOF_COMMANDS(WIREPROOF_ADD)
}

// A message may quote a candidate, whose lines must not pass as anyone else's.
void print_error(std::string_view message) {
  std::string text = "wireproof: ";
  for (const char character : printable(message)) {
    text += character;
    if (character == '\n') text += "  | ";
  }
  static_cast<void>(std::fflush(stdout));
  static_cast<void>(std::fputs((text + '\n').c_str(), stderr));
}

}  // namespace
}  // namespace wireproof

int main(int argc, char** argv) {
  using namespace wireproof;
  try {
    clean_up_on_signals();
    const int status = Command::run_program(argc, argv, add_commands);
    if (std::fflush(stdout) != 0) throw Error("cannot write the output");
    return status;
  } catch (const std::exception& error) {
    print_error(error.what());
    return kExitCannotJudge;
  }
}

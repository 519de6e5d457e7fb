#include "harness/candidate/reference_adapter.h"
#include "harness/cli/command_line.h"

namespace wireproof {

void add_adapter_command(Command& program) {
  program
      .add("adapter", "Present the built-in reference as a candidate",
           "  wireproof run -- wireproof adapter")
      .action([] {
        serve_reference_adapter("the Wireproof " WIREPROOF_VERSION " reference");
        return kExitOk;
      });
}

}  // namespace wireproof

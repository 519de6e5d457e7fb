#include "fuzzers/campaign/repro.h"
#include "fuzzers/targets/target.h"
#include "harness/cli/common_options.h"

namespace wireproof {

void add_repro_command(Command& program) {
  struct Repro {
    fuzz::ReproOptions options;
    CandidateOptions candidate;
  };
  Command command =
      program.add("repro", "Try a fuzzer's finding again, and explain it",
                  "  wireproof repro campaign/findings/FILE -- ./adapter\n"
                  "  wireproof repro campaign/findings/FILE --promote my-vectors -- ./adapter\n"
                  "  wireproof repro crash-1a2b --target pi-cbor --minimize");
  const auto repro = std::make_shared<Repro>();
  fuzz::ReproOptions& options = repro->options;
  command.option("FINDING", "", options.file, "A finding, or a crash file of libFuzzer or AFL++")
      .required();
  command.flag("--minimize", options.minimize, "Write a smaller finding beside it");
  command.option("--promote", "DIR", options.promote_to, "Save it as a case for run --vectors DIR");
  command
      .option("--target", "NAME", options.target,
              "The target of a crash file (default: the one in its path, or all)")
      .one_of(fuzz::target_names());
  command.option("--fuzzer", "PROGRAM", options.fuzzer,
                 "Your own codec, linked with wireproof/fuzz.h");
  repro->candidate.add_to(command);
  command.action([repro] {
    repro->options.adapter = repro->candidate.adapter_options();
    return fuzz::reproduce(repro->options) ? kExitRuleBroken : kExitOk;
  });
}

}  // namespace wireproof

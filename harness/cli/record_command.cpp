#include <fmt/core.h>

#include "harness/candidate/cleanup.h"
#include "harness/cli/target_options.h"
#include "harness/cli/trace_verdict.h"
#include "harness/core/files.h"
#include "harness/core/text.h"
#include "harness/trace/private_file.h"
#include "harness/trace/proxy.h"

namespace wireproof {
namespace {

void announce(const std::string& line) {
  print(printable(line) + '\n');
  static_cast<void>(std::fflush(stdout));
}

struct RecordCommand {
  std::string protocol;
  std::string listen;
  std::string connect;
  std::string out;
  bool allow_remote = false;
  bool verbose = false;
  LimitOptions limits;

  int run() const {
    const Protocol& spoken = find_protocol(protocol);
    const TraceHeader header{&spoken, limits.read(role_on(spoken, Side::server))};
    const Url near = parse_guarded_url(listen, allow_remote);
    const Url far = parse_guarded_url(connect, allow_remote);
    if (near.scheme == Url::Scheme::unix_socket ? near.text() == far.text()
                                                : near.authority() == far.authority())
      throw Error("--listen and --connect name the same address");
    EventLoop loop;
    TraceVerdict verdict(out, verbose);
    TraceJudge judge(header);
    std::optional<PrivateFile> file;
    std::size_t lines = 0;
    const auto write = [&](const std::string& text) {
      file->write(text);
      lines += static_cast<std::size_t>(std::ranges::count(text, '\n'));
    };
    const auto record = [&](TraceEvent event) {
      const std::string text = write_trace_line(spoken, header.limits, event);
      write(text + '\n');
      event.line = lines;
      event.text = text;
      verdict.add(event, judge.judge(event));
    };
    Proxy proxy(loop, header, near, far, record, announce);
    bool stopping = false;
    const StopSignal signal([&] { loop.post([&] { stopping = true; }); });
    file.emplace(out);
    write(write_trace_header(header));
    announce("listening on " + proxy.url().text());
    proxy.run_until([&] { return stopping; });
    return verdict.conclude();
  }
};

}  // namespace

void add_record_command(Command& program) {
  Command command = program.add(
      "record", "Stand between a client and a server: judge both and write a trace, until Ctrl-C",
      "  wireproof record pi --listen unix:/tmp/tap.sock --connect unix:/tmp/pi.sock --out "
      "bug.trace");
  const auto record = std::make_shared<RecordCommand>();
  command.option("PROTOCOL", "", record->protocol, "The protocol")
      .one_of(protocol_names())
      .required();
  command.option("--listen", "URL", record->listen, "Where the client connects; port 0 picks one")
      .required();
  command.option("--connect", "URL", record->connect, "The real server").required();
  command.option("--out", "FILE", record->out, "The new trace").required();
  command.flag("--allow-remote", record->allow_remote, "Allow an address that is not loopback");
  command.flag("--verbose,-v", record->verbose,
               "Show every violation, not only the first of each rule");
  record->limits.add_to(command);
  command.action([record] { return record->run(); });
}

}  // namespace wireproof

#include <fmt/core.h>
#include <sys/resource.h>

#include "harness/candidate/cleanup.h"
#include "harness/cli/common_options.h"
#include "harness/core/files.h"
#include "harness/core/json.h"
#include "harness/script/stage.h"
#include "harness/transport/endpoint_host.h"

namespace wireproof {
namespace {

constexpr std::chrono::seconds kShutdownPatience(1);

// The usual soft limit of 1,024 descriptors is too few for 1,000 connections.
void allow_most_descriptors() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

struct ServeCommand {
  std::string protocol;
  std::string url;
  bool allow_remote = false;
  LimitOptions limits;

  int run() const {
    const Role& role = role_on(find_protocol(protocol), Side::server);
    if (!Url::parse(url).is_local() && !allow_remote) {
      throw Error("that address is open to other machines; add --allow-remote if you mean it");
    }
    allow_most_descriptors();
    EventLoop loop;
    EndpointHost host(loop, role, start_request(role, url, limits.read(role)),
                      [](const Value& /*event*/) {});
    bool stopping = false;
    const StopSignal signal([&] { loop.post([&] { stopping = true; }); });
    print(fmt::format("listening on {}\n", host.url().text()));
    const Value facts = overlaid(role.start_fields, role.reference_reply);
    for (const auto& [name, fact] : facts.entries()) {
      print(fmt::format("{} {}\n", name, fact.is_text() ? fact.text() : to_json(fact)));
    }
    static_cast<void>(std::fflush(stdout));
    loop.run_until([&] { return stopping; });
    host.command(Value::map({{"op", "stop"}}));
    loop.run_until([&] { return !host.has_connections(); }, Clock::now() + kShutdownPatience);
    return kExitOk;
  }
};

}  // namespace

void add_serve_command(Command& program) {
  Command command =
      program.add("serve", "Run the reference server with its fixture, until Ctrl-C",
                  "  wireproof serve pi --listen unix:/tmp/pi.sock\n"
                  "  wireproof serve pi --listen tcp://127.0.0.1:0 --limit maxFrameLength=4096");
  const auto serve = std::make_shared<ServeCommand>();
  command.option("PROTOCOL", "", serve->protocol, "The protocol")
      .one_of(protocol_names())
      .required();
  command
      .option("--listen", "URL", serve->url,
              "unix:PATH, tcp://HOST:PORT or ws://HOST:PORT; port 0 picks one")
      .required();
  command.flag("--allow-remote", serve->allow_remote, "Allow an address that is not loopback");
  serve->limits.add_to(command);
  command.action([serve] { return serve->run(); });
}

}  // namespace wireproof

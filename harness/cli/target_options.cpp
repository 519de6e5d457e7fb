#include "harness/cli/target_options.h"

#include <fmt/core.h>

#include <cstdlib>

#include "harness/connect/connect_judge.h"
#include "harness/core/files.h"
#include "harness/core/text.h"
#include "harness/runner/adapter_judge.h"

namespace wireproof {
namespace {

std::string secret_from_environment(const char* name) {
  const char* text = std::getenv(name);
  return std::string(trim(text != nullptr ? text : ""));
}

std::string secret_from_file(const std::string& path) {
  std::string secret;
  if (path.empty()) return secret;
  for_each_line(read_file(path), path, [&](std::string_view line, std::size_t /*number*/) {
    if (!secret.empty()) throw Error("the file must hold a single line");
    secret = line;
  });
  if (secret.empty()) throw Error(path + " is empty");
  return secret;
}

// As a browser's tools copy it, a cookie has its header's name in front.
std::string without_header_name(std::string_view cookie) {
  const bool has_name = cookie.starts_with("Cookie:") || cookie.starts_with("cookie:");
  return std::string(has_name ? trim(cookie.substr(cookie.find(':') + 1)) : cookie);
}

}  // namespace

Url parse_guarded_url(std::string_view text, bool allow_remote) {
  Url url = Url::parse(text);
  if (url.is_local() || allow_remote) return url;
  throw Error(
      fmt::format("{} is not a loopback address; add --allow-remote if you mean it", url.text()));
}

void TargetOptions::add_to(Command& command) {
  command.option("--connect", "URL", url,
                 "Judge a running server: unix:PATH or tcp://HOST:PORT for pi, ws://… for the mux");
  command.option("--cookie-file", "FILE", cookie_file,
                 "The cookie for --connect (default: $WIREPROOF_COOKIE)");
  command.option("--token-file", "FILE", token_file,
                 "A token to exchange for that cookie (default: $WIREPROOF_TOKEN)");
  command.flag("--allow-remote", allow_remote, "Allow an address that is not loopback");
  command.flag("--allow-load", allow_load, "Also send a running server large and costly input");
  candidate.add_to(command);
}

std::shared_ptr<RunningServer> TargetOptions::reach_server() const {
  if (url.empty() == candidate.command.empty())
    throw Error("name the candidate, once: either -- COMMAND... or --connect URL");
  const bool has_file = !cookie_file.empty() || !token_file.empty();
  if (has_file && !url.starts_with("ws://"))
    throw Error("--cookie-file and --token-file go with --connect ws://…");
  if (url.empty()) return nullptr;
  return std::make_shared<RunningServer>(ConnectOptions{
      .url = parse_guarded_url(url, allow_remote),
      .cookie = without_header_name(has_file ? secret_from_file(cookie_file)
                                             : secret_from_environment("WIREPROOF_COOKIE")),
      .token = has_file ? secret_from_file(token_file) : secret_from_environment("WIREPROOF_TOKEN"),
      .timeout = candidate.adapter_options().timeout,
      .allows_load = allow_load});
}

JudgeFactory TargetOptions::judge_factory(const std::shared_ptr<RunningServer>& server) const {
  if (server) return [server] { return std::make_unique<ConnectJudge>(server); };
  return
      [options = candidate.adapter_options()] { return std::make_unique<AdapterJudge>(options); };
}

std::string TargetOptions::shell_words() const {
  std::string words;
  if (!url.empty()) words += " --connect " + shell_quote(Url::parse(url).text());
  if (!cookie_file.empty()) words += " --cookie-file " + shell_quote(cookie_file);
  if (!token_file.empty()) words += " --token-file " + shell_quote(token_file);
  if (allow_remote) words += " --allow-remote";
  if (allow_load) words += " --allow-load";
  return words + candidate.shell_words();
}

}  // namespace wireproof

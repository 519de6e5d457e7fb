#include "harness/connect/running_server.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/connect/login.h"
#include "harness/core/embedded.h"
#include "harness/script/scope.h"
#include "harness/script/socket_stage.h"

namespace wireproof {
namespace {

constexpr std::string_view kOffersPrefix = "offers/";

class MaskingStage final : public SocketStage {
 public:
  MaskingStage(EventLoop& loop, const Role& role, Value start_fields, Clock::duration timeout,
               const Secrets& secrets)
      : SocketStage(loop, role, std::move(start_fields), timeout), secrets_(secrets) {}

  std::optional<StageEvent> next(bool wait) override {
    std::optional<StageEvent> next = SocketStage::next(wait);
    if (next) secrets_.mask(next->event.bytes);
    if (next && next->event.kind == EventKind::refuse) refusal_ = next->event;
    return next;
  }

  const std::optional<Event>& refusal() const { return refusal_; }

 private:
  const Secrets& secrets_;
  std::optional<Event> refusal_;
};

const Role& server_role_at(const Url& url) {
  const Transport transport =
      url.scheme == Url::Scheme::ws ? Transport::websocket : Transport::byte_stream;
  return role_on(*std::ranges::find(protocols(), transport, &Protocol::transport), Side::server);
}

std::string describe_refusal(const Event& refusal) {
  if (refusal.code == 0) return refusal.bytes;
  constexpr int kUnauthorized = 401;
  return fmt::format("it answered the upgrade with HTTP {}{}", refusal.code,
                     refusal.code == kUnauthorized
                         ? "; give a valid cookie or token with --cookie-file or --token-file"
                         : "");
}

}  // namespace

RunningServer::RunningServer(ConnectOptions options)
    : options_(std::move(options)), role_(server_role_at(options_.url)) {
  const std::string path = fmt::format("vectors/{}/connect.prelude", role_.protocol->name);
  probes_ = parse_scripts(embedded_text(path), path);
  const Url& url = options_.url;
  facts_ = Value::map({{"url", url.query.empty() ? url.text() : url.text() + '?' + url.query},
                       {"limits", Value::map()}});
  EventLoop loop;
  if (role_.protocol->transport == Transport::websocket) log_in(loop);
  discover(loop);
  find_capabilities(loop);
}

void RunningServer::log_in(EventLoop& loop) {
  std::string cookie = options_.cookie;
  if (cookie.empty() && !options_.token.empty()) {
    const Value target = evaluate("login", Value::map({{"token", options_.token}}));
    cookie = fetch_cookies(loop, options_.url, target.text(), options_.timeout);
  }
  for (const std::string& text : {cookie, options_.token, options_.url.query}) secrets_.add(text);
  if (!cookie.empty()) facts_.set("headers", Value::map({{"Cookie", cookie}}));
}

void RunningServer::discover(EventLoop& loop) {
  MaskingStage stage(loop, role_, facts_, options_.timeout, secrets_);
  Playback playback = play(*probe("discover"), stage, {.fixture = false});
  const std::string url = options_.url.text();
  if (stage.refusal())
    throw Error(fmt::format("cannot connect to {}: {}", url, describe_refusal(*stage.refusal())));
  if (const std::optional<Defect>& defect = playback.defect;
      defect && defect->outcome != Outcome::warn) {
    throw Error(fmt::format("{} does not answer as a {} server does: {}{}", url,
                            role_.protocol->name, defect->message,
                            defect->actual.empty() ? "" : "\nit sent " + defect->actual));
  }
  facts_ = std::move(playback.variables);
}

void RunningServer::find_capabilities(EventLoop& loop) {
  for (const Script& script : probes_) {
    if (!script.id.starts_with(kOffersPrefix)) continue;
    const std::optional<Defect> defect = judge(loop, script, {});
    if (!defect || defect->outcome == Outcome::warn)
      capabilities_.insert(script.id.substr(kOffersPrefix.size()));
  }
}

const Script* RunningServer::probe(std::string_view id) const {
  const auto found = std::ranges::find(probes_, id, &Script::id);
  return found != probes_.end() ? &*found : nullptr;
}

bool RunningServer::defines(const std::string& name) const {
  return probes_.front().definitions.back()->functions.contains(name);
}

Value RunningServer::evaluate(const std::string& name, const Value& variables) const {
  return Scope(probes_.front(), overlaid(facts_, variables))
      .evaluate(parse_pattern('$' + name), {});
}

std::optional<Defect> RunningServer::judge(EventLoop& loop, const Script& script,
                                           const Value& variables) const {
  return judge_script(script, Value::map(), [&](const Limits& /*limits*/, Delivery delivery) {
    MaskingStage stage(loop, role_, overlaid(facts_, variables), options_.timeout, secrets_);
    return play(script, stage, {.delivery = delivery, .fixture = false});
  });
}

std::optional<Defect> RunningServer::check_alive(EventLoop& loop) {
  std::optional<Defect> defect = judge(loop, *probe("discover"), {});
  if (!defect || defect->outcome == Outcome::warn) return std::nullopt;
  is_gone_ = true;
  return defect;
}

}  // namespace wireproof

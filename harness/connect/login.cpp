#include "harness/connect/login.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/connect/http_head.h"
#include "harness/core/error.h"
#include "harness/transport/socket.h"

namespace wireproof {

std::string fetch_cookies(EventLoop& loop, const Url& url, const std::string& target,
                          Clock::duration timeout) {
  if (!std::ranges::all_of(target, [](char c) { return c > ' ' && c <= '~'; }))
    throw Error("a token holds no space, and nothing but ASCII");
  std::string answer;
  std::optional<Event> last;
  const std::shared_ptr<Link> link = connect_socket(loop, url);
  link->start([&](Event event) {
    if (event.kind == EventKind::data) answer += event.bytes;
    if (event.kind == EventKind::close || event.kind == EventKind::refuse) last = std::move(event);
  });
  link->send(Event::data(fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n",
                                     target, url.authority())));
  loop.run_until(
      [&] { return last || http_head_size(answer) != 0 || answer.size() > kLongestHttpHead; },
      Clock::now() + timeout);
  link->abort();
  if (last && last->kind == EventKind::refuse)
    throw Error(fmt::format("cannot connect to {}: {}", url.text(), last->bytes));

  answer.resize(http_head_size(answer));
  if (!answer.starts_with("HTTP/"))
    throw Error(fmt::format("{} did not answer the login in HTTP", url.text()));
  std::string cookies;
  for (const HttpField& field : http_fields(answer)) {
    if (field.name != "set-cookie") continue;
    cookies.append(cookies.empty() ? "" : "; ").append(field.text.substr(0, field.text.find(';')));
  }
  if (!cookies.empty()) return cookies;
  throw Error(fmt::format("{} gave no cookie for the token (HTTP {})", url.text(),
                          http_subject(answer).substr(0, 3)));
}

}  // namespace wireproof

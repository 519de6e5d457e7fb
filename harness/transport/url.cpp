#include "harness/transport/url.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <charconv>

#include "harness/core/error.h"

namespace wireproof {
namespace {

constexpr std::uint16_t kHttpPort = 80;

void parse_authority(std::string_view authority, Url& url) {
  if (authority.contains('@')) throw Error("a URL cannot hold a user name or password");
  const std::size_t colon = authority.rfind(':');
  const bool has_port = colon != std::string_view::npos && !authority.ends_with(']');
  std::string_view host = has_port ? authority.substr(0, colon) : authority;
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty()) throw Error("the URL has no host");
  url.host = host;
  url.port = kHttpPort;
  if (!has_port && url.scheme == Url::Scheme::ws) return;
  const std::string_view digits = has_port ? authority.substr(colon + 1) : "";
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), url.port);
  if (error != std::errc() || end != digits.end())
    throw Error("the URL needs a port from 0 to 65535");
}

}  // namespace

Url Url::parse(std::string_view text) {
  Url url;
  const auto take_prefix = [&](std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  if (take_prefix("unix://") || take_prefix("unix:")) {
    if (text.empty()) throw Error("the URL has no socket path");
    url.path = text;
    return url;
  }
  if (take_prefix("tcp://")) {
    url.scheme = Scheme::tcp;
  } else if (take_prefix("ws://")) {
    url.scheme = Scheme::ws;
  } else {
    throw Error("a URL must be unix:PATH, tcp://HOST:PORT or ws://HOST:PORT/PATH");
  }
  text = text.substr(0, text.find('#'));
  if (const std::size_t mark = text.find('?'); mark != std::string_view::npos) {
    url.query = text.substr(mark + 1);
    text = text.substr(0, mark);
  }
  const std::string_view authority = text.substr(0, text.find('/'));
  parse_authority(authority, url);
  url.path = text.substr(authority.size());
  return url;
}

std::string Url::authority() const {
  if (scheme == Scheme::unix_socket) return "localhost";
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string Url::text() const {
  if (scheme == Scheme::unix_socket) return "unix:" + path;
  return (scheme == Scheme::tcp ? "tcp://" : "ws://") + authority() + path;
}

bool Url::is_local() const {
  if (scheme == Scheme::unix_socket || host == "localhost") return true;
  in_addr v4{};
  in6_addr v6{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24U == IN_LOOPBACKNET;
  return inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
}

}  // namespace wireproof

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wireproof {

// unix:PATH, tcp://HOST:PORT or ws://HOST[:PORT][/PATH][?QUERY]
struct Url {
  enum class Scheme : std::uint8_t { unix_socket, tcp, ws };

  Scheme scheme = Scheme::unix_socket;
  std::string host{};  // an IPv6 address has no brackets
  std::uint16_t port = 0;
  std::string path{};
  std::string query{};  // may hold a secret

  // Throws an Error that never repeats the query.
  static Url parse(std::string_view text);

  std::string authority() const;
  // Without the query, so that it is safe to show.
  std::string text() const;
  // A Unix socket, "localhost" or a loopback address.
  bool is_local() const;
};

}  // namespace wireproof

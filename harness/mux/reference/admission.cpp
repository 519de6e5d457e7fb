#include "harness/mux/reference/admission.h"

#include <algorithm>
#include <string>

#include "harness/core/text.h"
#include "harness/mux/frame.h"

namespace wireproof::mux {
namespace {

std::string_view without_port(std::string_view authority) {
  const std::size_t colon = authority.find_last_not_of("0123456789");
  const bool has_port = colon != std::string_view::npos && authority[colon] == ':';
  return has_port ? authority.substr(0, colon) : authority;
}

bool is_trusted(const Value& headers, std::string_view own_url) {
  const std::string& host = headers["host"].text();
  const std::string name(without_port(host));
  const bool is_own = name == "localhost" || name == "127.0.0.1" || name == "[::1]" ||
                      own_url.starts_with("ws://" + name + ":");
  const std::string& origin = headers["origin"].text();
  return is_own &&
         (!headers.has("origin") || origin == "http://" + host || origin == "https://" + host);
}

bool has_reference_cookie(std::string_view cookies) {
  while (!cookies.empty()) {
    const std::size_t end = std::min(cookies.find(';'), cookies.size());
    if (trim(cookies.substr(0, end)) == kReferenceCookie) return true;
    cookies.remove_prefix(std::min(end + 1, cookies.size()));
  }
  return false;
}

}  // namespace

std::optional<int> refusal_for(const Value& upgrade, std::string_view own_url) {
  if (upgrade["path"].text() != kMuxPath) return 404;
  if (!is_trusted(upgrade["headers"], own_url)) return 403;
  if (!has_reference_cookie(upgrade["headers"]["cookie"].text())) return 401;
  return std::nullopt;
}

}  // namespace wireproof::mux

#include "harness/connect/secrets.h"

#include <algorithm>
#include <array>

#include "harness/connect/http_head.h"

namespace wireproof {
namespace {

// A shorter value could be a word of the protocol.
constexpr std::size_t kShortestSecret = 10;
constexpr std::size_t kMostSecrets = 1024;

bool holds_credentials(std::string_view header) {
  constexpr std::array<std::string_view, 6> kMarks = {"cookie", "auth",    "token",
                                                      "secret", "api-key", "websocket-protocol"};
  return std::ranges::any_of(kMarks, [&](std::string_view mark) { return header.contains(mark); });
}

}  // namespace

void Secrets::add(std::string_view text) {
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of(";,&\" \t"));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    // An equals sign ends a name, or pads base64.
    remember(piece);
    remember(piece.substr(piece.find('=') + 1));
  }
}

void Secrets::add_request(std::string_view head) {
  const std::string_view target = http_subject(head);
  if (target.contains('?')) add(target.substr(target.find('?') + 1));
  for (const HttpField& field : http_fields(head)) {
    if (holds_credentials(field.name)) add(field.text);
  }
}

void Secrets::remember(std::string_view secret) {
  if (secret.size() < kShortestSecret || std::ranges::find(secrets_, secret) != secrets_.end())
    return;
  if (secrets_.size() == kMostSecrets) secrets_.pop_front();
  secrets_.emplace_back(secret);
}

void Secrets::mask(std::string& bytes) const {
  for (const std::string& secret : secrets_) {
    const char blot = secret.find_first_not_of("0123456789.") == std::string::npos ? '9' : 'x';
    for (std::size_t place = 0; (place = bytes.find(secret, place)) != std::string::npos;
         place += secret.size()) {
      bytes.replace(place, secret.size(), secret.size(), blot);
    }
  }
}

}  // namespace wireproof

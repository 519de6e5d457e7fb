#pragma once

#include <string>
#include <string_view>
#include <vector>

// The little that a login and a proxy must know of the start of an HTTP request or response.
namespace wireproof {

constexpr std::size_t kLongestHttpHead = 64U << 10U;

struct HttpField {
  std::string name;  // in lower case
  std::string_view text;
  std::string_view line;  // with its line ending
};

// The size of the head that starts `bytes`, with its blank line, or 0 if it has not ended yet.
std::size_t http_head_size(std::string_view bytes);
// The second word of the first line: a request's target, or a response's status.
std::string_view http_subject(std::string_view head);
std::vector<HttpField> http_fields(std::string_view head);

}  // namespace wireproof

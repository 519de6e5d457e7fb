#pragma once

#include <cstddef>
#include <expected>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wireproof {

// Bytes or a value that break a rule of a protocol.
struct Fault {
  std::string_view rule;  // always a literal
  std::size_t offset = 0;
  std::string message;
};

template <class T>
using Result = std::expected<T, Fault>;

// Something that stops Wireproof from judging: bad arguments, a malformed file, a candidate that
// does not start. It ends the program with status 2, and its text is for the user.
class Error : public std::runtime_error {
 public:
  // The text is made printable, since a NUL in what it quotes would cut it short.
  explicit Error(std::string_view text);
};

}  // namespace wireproof

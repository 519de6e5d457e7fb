#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace wireproof {

// Credentials are never written out, but a peer may repeat one in a message. This blots those out.
class Secrets {
 public:
  // A token, a query string or the text of a header, with all the values in it.
  void add(std::string_view text);
  // The query and the credentials of an HTTP request's head.
  void add_request(std::string_view head);

  // Keeps the length, and keeps JSON valid, so that no verdict changes.
  void mask(std::string& bytes) const;

 private:
  void remember(std::string_view secret);

  std::deque<std::string> secrets_;
};

}  // namespace wireproof

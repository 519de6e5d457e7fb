#pragma once

#include <string>
#include <string_view>

namespace wireproof {

// A new file that only its owner can read. Both methods throw an Error that names it and the cause.
class PrivateFile {
 public:
  // Never replaces a file, and follows no link.
  explicit PrivateFile(std::string path);
  ~PrivateFile();
  PrivateFile(const PrivateFile&) = delete;
  PrivateFile& operator=(const PrivateFile&) = delete;

  // Unbuffered, so that a kill loses nothing that was written.
  void write(std::string_view text) const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_;
};

}  // namespace wireproof

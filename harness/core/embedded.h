#pragma once

#include <string_view>
#include <vector>

namespace wireproof {

// A data file of the project that is compiled into the program.
struct EmbeddedFile {
  std::string_view path;  // from the project's root
  std::string_view text;
};

std::vector<EmbeddedFile> embedded_files();

// Empty if there is no such file.
inline std::string_view embedded_text(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.text;
  }
  return {};
}

}  // namespace wireproof

#include "harness/vectors/new_files.h"

#include <fmt/core.h>

#include "harness/core/error.h"
#include "harness/core/files.h"

namespace wireproof {

void write_new_files(const std::filesystem::path& folder, const FileSet& files) {
  namespace fs = std::filesystem;
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw Error(fmt::format("{} is not a folder", folder.string()));
  }
  for (const auto& [name, content] : files) {
    const fs::path path = folder / name;
    if (!fs::exists(fs::symlink_status(path))) continue;
    if (!fs::is_regular_file(path) || read_file(path) != content) {
      throw Error(fmt::format(
          "{} exists and differs, so nothing was written; remove it or choose another folder",
          path.string()));
    }
  }
  for (const auto& [name, content] : files) {
    if (!fs::exists(folder / name)) write_file(folder / name, content, IfExists::refuse);
  }
}

}  // namespace wireproof

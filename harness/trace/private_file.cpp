#include "harness/trace/private_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "harness/core/error.h"

namespace wireproof {
namespace {

int create_with_folder(const std::filesystem::path& path) {
  std::error_code shown_by_open;
  std::filesystem::create_directories(path.parent_path(), shown_by_open);
  return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

}  // namespace

PrivateFile::PrivateFile(std::string path)
    : path_(std::move(path)), descriptor_(create_with_folder(path_)) {
  if (descriptor_ < 0) fail();
}

PrivateFile::~PrivateFile() { ::close(descriptor_); }

void PrivateFile::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0) fail();
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

void PrivateFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
}

}  // namespace wireproof

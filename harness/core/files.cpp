#include "harness/core/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "harness/core/error.h"

namespace wireproof {
namespace {

namespace fs = std::filesystem;
using OpenFile = std::unique_ptr<FILE, int (*)(FILE*)>;

[[noreturn]] void fail_on_file(std::string_view verb, const fs::path& path, int cause = errno) {
  throw Error(fmt::format("cannot {} {}: {}", verb, path.string(), std::strerror(cause)));
}

void write_in_place(const fs::path& path, const fs::path& shown, std::string_view content,
                    const char* mode) {
  const OpenFile file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    fail_on_file("write", shown);
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  constexpr std::size_t kLargestFile = 1U << 30U;
  std::string text;
  if ((fs::is_regular_file(path) && fs::file_size(path) > kLargestFile) ||
      !read_in_chunks(path, [&](std::string_view chunk) {
        return text.append(chunk).size() <= kLargestFile;
      })) {
    throw Error(fmt::format("{} is larger than 1 GiB", path.string()));
  }
  return text;
}

bool read_in_chunks(const fs::path& path, const std::function<bool(std::string_view)>& take) {
  const OpenFile file(
      path == "-" ? ::fdopen(::dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "r"),
      std::fclose);
  if (!file) fail_on_file("read", path);
  std::string buffer(64U << 10U, '\0');
  while (true) {
    // Unlike fread, this returns what a pipe has so far.
    const ssize_t size = ::read(::fileno(file.get()), buffer.data(), buffer.size());
    if (size < 0) fail_on_file("read", path);
    if (size == 0) return true;
    if (!take(std::string_view(buffer).substr(0, static_cast<std::size_t>(size)))) return false;
  }
}

void write_file(const fs::path& path, std::string_view content, IfExists if_exists) {
  const bool replaces = if_exists == IfExists::replace && fs::exists(path);
  if (replaces && (!fs::is_regular_file(path) || path.string().starts_with("/dev/"))) {
    return write_in_place(path, path, content, "a");
  }
  const fs::path target = replaces ? fs::canonical(path) : path;
  const fs::path draft =
      target.parent_path() / fmt::format(".{}.{}.tmp", target.filename().string(), ::gettid());
  try {
    if (target.has_parent_path()) fs::create_directories(target.parent_path());
    write_in_place(draft, path, content, "w");
    if (replaces) fs::permissions(draft, fs::status(target).permissions());
    const unsigned flags = if_exists == IfExists::refuse ? RENAME_NOREPLACE : 0;
    if (::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, target.c_str(), flags) != 0)
      fail_on_file("write", path);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    fail_on_file("write", "the output");
}

}  // namespace wireproof

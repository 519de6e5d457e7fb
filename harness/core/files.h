#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// Every function throws an Error that names the file and the cause.
namespace wireproof {

// Up to 1 GiB.
std::string read_file(const std::filesystem::path& path);

// Gives `take` the bytes of a file, or of standard input for "-", as they arrive. Stops and returns
// false as soon as `take` does.
bool read_in_chunks(const std::filesystem::path& path,
                    const std::function<bool(std::string_view)>& take);

enum class IfExists : std::uint8_t { replace, refuse };

// The file appears whole or not at all, even if the disk fills or the program is killed.
void write_file(const std::filesystem::path& path, std::string_view content, IfExists if_exists);

// Writes to standard output.
void print(std::string_view text);

}  // namespace wireproof

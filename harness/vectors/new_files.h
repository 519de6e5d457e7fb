#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace wireproof {

// From a file's name to its content.
using FileSet = std::map<std::string, std::string>;

// Writes the files into `folder`. If one is there already with other content, it throws Error and
// writes none.
void write_new_files(const std::filesystem::path& folder, const FileSet& files);

}  // namespace wireproof

#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace wireproof {

// Cuts a stream into lines, and copies only those that span chunks.
class LineSplitter {
 public:
  // Calls `visit` with each line that the chunk completes.
  void push(std::string_view chunk, const auto& visit) {
    for (std::size_t end = 0; (end = chunk.find('\n')) != std::string_view::npos;
         chunk.remove_prefix(end + 1)) {
      if (partial_.empty()) {
        visit(chunk.substr(0, end));
      } else {
        std::string line = std::exchange(partial_, {});
        visit(std::string_view(line.append(chunk.substr(0, end))));
      }
    }
    partial_ += chunk;
  }

  // The line that has not ended yet.
  const std::string& partial() const { return partial_; }

 private:
  std::string partial_;
};

}  // namespace wireproof

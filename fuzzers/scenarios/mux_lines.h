#pragma once

#include <fmt/core.h>

#include <string>

#include "fuzzers/scenarios/scenario.h"

// What the scenarios of both mux roles write.
namespace wireproof::scenarios::mux_lines {

class Lines {
 public:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

// `rules` and `deliver`.
Lines start_lines(generators::Choices& setup, std::string_view rule);

// Mostly a small integer, which is easier to read in a finding. It holds no negative zero.
Value random_item(generators::Choices& action);

// What follows the arrow for a message from `sender` that closes the socket.
std::string random_fatal_message(generators::Choices& action, Side sender);

// Half of the time the last, and otherwise any.
std::size_t pick_recent(generators::Choices& action, std::size_t count);

}  // namespace wireproof::scenarios::mux_lines

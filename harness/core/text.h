#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/value.h"

namespace wireproof {

void append_hex(std::string& out, std::string_view bytes);
std::string to_hex(std::string_view bytes);
// Takes either case, and white space between bytes. Throws Error.
Bytes from_hex(std::string_view hex);

bool is_utf8(std::string_view text);
// The length of the well-formed UTF-8 sequence that starts `text`, or 0.
std::size_t utf8_sequence_length(std::string_view text);
// The offset of the first byte that is not part of such a sequence, or the size.
std::size_t first_invalid_utf8(std::string_view text);
std::size_t count_characters(std::string_view utf8);

// Makes untrusted text safe for a terminal, XML and JSON: control characters (but for newline and
// tab), direction overrides and bytes that are not UTF-8 become visible escapes.
std::string printable(std::string_view text);
// Cuts between characters, and says how much is missing.
std::string abbreviate(std::string_view text, std::size_t most_bytes);
std::string shell_quote(std::string_view word);
// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

// Changes only ASCII letters.
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
// Removes the first word and the space after it from `text`, and returns the word.
std::string_view take_word(std::string_view& text);
std::vector<std::string> split_words(std::string_view text);
// `*` matches any run of characters, `/` included.
bool glob_matches(std::string_view glob, std::string_view text);

// A line of a user's file without BOM, line ending and outer space. Throws Error on UTF-16.
std::string_view clean_line(std::string_view line);
// Calls `visit` with each cleaned line that is neither blank nor a `#` comment, and its number.
// An Error from it gets "NAME:LINE: " put in front.
void for_each_line(std::string_view text, std::string_view name,
                   const std::function<void(std::string_view, std::size_t)>& visit);

}  // namespace wireproof

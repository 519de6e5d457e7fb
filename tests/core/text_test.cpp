#include "harness/core/text.h"

#include <gtest/gtest.h>

#include "harness/core/error.h"

namespace wireproof {
namespace {

TEST(Hex, TakesEitherCaseAndSpacesBetweenBytes) {
  EXPECT_EQ(from_hex(" A1 ff\r\n0a"), "\xa1\xff\n");
  EXPECT_EQ(to_hex("\xa1\xff\n"), "a1ff0a");
  for (const char* bad : {"a", "a 1", "0g", "0x01"}) EXPECT_THROW(from_hex(bad), Error) << bad;
}

TEST(Printable, EscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("é\n\t\x1b[2J\r\xff\u009b"), "é\n\t\\u001b[2J\\u000d\\xff\\u009b");
}

TEST(Abbreviate, CutsBetweenCharacters) { EXPECT_EQ(abbreviate("aéé", 2), "a… (4 more bytes)"); }

TEST(Glob, StarCrossesSlashes) {
  EXPECT_TRUE(glob_matches("pi/*/x", "pi/a/b/x"));
  EXPECT_TRUE(glob_matches("*a*a*", "aa"));
  EXPECT_FALSE(glob_matches("pi/*/x", "pi/x"));
  EXPECT_FALSE(glob_matches("pi", "pi/x"));
}

TEST(Lines, AreCleanedAndNumbered) {
  std::vector<std::string> seen;
  for_each_line("\xef\xbb\xbf one \r\n\r\n# no\ntwo", "file",
                [&](std::string_view line, std::size_t number) {
                  seen.push_back(std::to_string(number).append(line));
                });
  EXPECT_EQ(seen, (std::vector<std::string>{"1one", "4two"}));
}

TEST(ShellQuote, KeepsAWordOneWord) { EXPECT_EQ(shell_quote("it's $x"), "'it'\\''s $x'"); }

}  // namespace
}  // namespace wireproof

// Finds the examples in the manual and the README.
//
// Every `.Bd -literal` block and `.Dl` line of a page, and every fenced block of the README, is an example.
// A block of plain commands is run, and each command must succeed. A block that starts with "$ " is a
// terminal session: the lines that are not commands must match what the terminal shows. There, "..." matches
// any text, and spacing, dates and ages are ignored. A command continues after a final "\" or "|".
//
// A comment on the line before the block changes this (in the README, write <!-- example: ... -->):
//
//   .\" example: not run: REASON   It needs a network, a real client, sudo or a server that stays up.
//   .\" example: file PATH         It is a file, which is written to PATH in the home folder.
//   .\" example: text              It is not a command, but a diagram or part of a file.
//
// The examples of one page run in order in one home folder; see examples_test.cc for what that holds.
// To run them for one page: ctest --test-dir build -R 'examples of man/om-grep'
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om::test {

struct Example {
  enum class Kind { kCommands, kSession, kNotRun, kFile, kText };

  Kind kind = Kind::kCommands;
  int line = 0;
  std::string text;  // As the reader sees it.
  std::string path;  // Only for kFile.
};

// Both throw if an "example:" comment is malformed.
std::vector<Example> examples_in_page(std::string_view roff);
std::vector<Example> examples_in_markdown(std::string_view markdown);

// One command of a session, and the output that is shown for it.
struct SessionStep {
  std::string command;
  std::string output;
};

std::vector<SessionStep> steps_of(std::string_view session);

// Whether `actual` is what the manual shows as `shown`.
bool output_matches(std::string shown, std::string actual);

}  // namespace om::test

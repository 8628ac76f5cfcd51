// Decides whether one line states an error. error_lines.h applies this to whole texts.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace om {

// How plainly a line states an error.
enum class Clarity {
  kNone,
  kFailure,   // Build failed
  kHinted,    // --- FAIL: TestCart
  kWorded,    // sh: vite: command not found
  kLabelled,  // TypeError: x is not a function
};

struct ErrorReading {
  Clarity clarity = Clarity::kNone;
  std::string signature;
  std::size_t begin = 0;  // Where the statement starts in the line.
  bool is_prose = false;  // See StatedError::may_be_prose.
};

// The place of the next label, phrase or source position, or npos. Most lines have none, and are read no
// further.
std::size_t first_sign_of_error(std::string_view line);

ErrorReading read_error(std::string_view line);

// The letters, digits and underscores at the start of `text`.
std::string_view leading_word(std::string_view text);

}  // namespace om

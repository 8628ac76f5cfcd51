// Finds error messages in the output of commands and in what people paste. Colours, carriage returns and the
// prefixes that logs add make no difference. Time is linear in the length of the text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace om {

constexpr std::size_t kLongestErrorLine = 300;  // Bytes.

// The line of a failed command's output that states its error, without colours or runs of white space. A line
// that only reports failure, such as "Build failed", is chosen if there is no better one. Empty if there is
// none. A longer line than kLongestErrorLine is cut, so redact the output first.
std::string error_line_in(std::string_view output);

// The words that two reports of one error have in common, without numbers, folders, ids, times, and the
// sentence around the message. Names stay, so another missing module has another signature. Empty if the line
// states no error, or one that could have any cause.
//
// "I get Error: Cannot find module '/srv/app/cart.js' again" has "cannot find module cart.js".
std::string error_signature(std::string_view line);

// What the signature would be if its last words are a remark, as in "database is locked is what I get".
// Longest first.
std::vector<std::string> shorter_signatures(std::string_view signature);

struct StatedError {
  std::string line;
  std::string signature;      // Never empty.
  bool may_be_prose = false;  // Nothing marks the line as a program's words.
};

// Up to `most` different errors in a text that may also hold prose and code, the most clearly stated first.
std::vector<StatedError> errors_in(std::string_view text, std::size_t most);

}  // namespace om

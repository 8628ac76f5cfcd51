// Reduces an error message to the words that tell it from others. error_lines.h finds the message.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om {

// The words of the message that `text` starts with, in lower case. They end where the message does: before a
// second sentence, a stack frame, or the remark of a person who pasted it. What changes from run to run is
// left out.
std::vector<std::string> error_words(std::string_view text);

// Whether the words say only that something failed.
bool says_only_failure(const std::vector<std::string>& words);

// Whether `list`, which has a space before and after each entry, has this one.
bool is_listed(std::string_view list, std::string_view entry);

}  // namespace om

// The plain text that every match of a regular expression must hold.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om {

// One of these strings must occur, in either letter case. A line break also stands for the start of the text.
using AnyOf = std::vector<std::string>;

constexpr std::size_t kMostRequired = 3;

// At most kMostRequired, the most telling first; none if nothing is certain. `^I (?:like|love) \w+` gives
// {"\nI like", "\nI love"}. For a pattern that RE2 refuses, the answer means nothing.
std::vector<AnyOf> required_literals(std::string_view pattern);

}  // namespace om

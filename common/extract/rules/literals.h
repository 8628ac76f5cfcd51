// The plain text that every match of a regular expression must hold.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/strings.h"

namespace om::extract {

// In a literal, the start of the text or of a line.
constexpr char kStart = '\r';

// Whether prose mostly does without this character, so that it is telling even alone.
constexpr bool is_rare_mark(char c) { return c == '\n' || contains(R"(#$%&*+/:;<=>@[\]^_`{|}~)", {&c, 1}); }

// One of these strings must occur, in either letter case.
using AnyOf = std::vector<std::string>;

constexpr std::size_t kMostRequired = 3;

// At most kMostRequired, the most telling first; none if nothing is certain. `^I (?:like|love) \w+` gives
// {"\rI like", "\rI love"}. For a pattern that RE2 refuses, the answer means nothing.
std::vector<AnyOf> required_literals(std::string_view pattern);

}  // namespace om::extract

// Finds literal strings that every match of a regular expression must contain.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/strings.h"

namespace om::extract {

// In a literal, stands for the start of the text or of a line.
constexpr char kStart = '\r';

// Whether the character is so rare in prose that it is a useful literal on its own.
constexpr bool is_rare_mark(char c) { return c == '\n' || contains(R"(#$%&*+/:;<=>@[\]^_`{|}~)", {&c, 1}); }

// One of these strings must occur, in either letter case.
using AnyOf = std::vector<std::string>;

constexpr std::size_t kMaxRequired = 3;

// Returns up to kMaxRequired requirements, most selective first, or none if nothing is certain. For example,
// `^I (?:like|love) \w+` gives {"\rI like", "\rI love"}. The result is meaningless for an invalid pattern.
std::vector<AnyOf> required_literals(std::string_view pattern);

}  // namespace om::extract

// Accepts regular expressions in the syntax of other common tools.
#pragma once

#include <string>
#include <string_view>

namespace om {

// Translates JavaScript's and Perl's /x/i, and grep's \<x\> and x\{6\}, which RE2 would otherwise match
// literally.
std::string in_re2_syntax(std::string_view pattern);

}  // namespace om

// People write regular expressions as the program that they know best takes them.
#pragma once

#include <string>
#include <string_view>

namespace om {

// What `pattern` means, for RE2: JavaScript's and Perl's /x/i, and grep's \<x\> and x\{6\}, would otherwise
// ask for those very marks.
std::string in_re2_syntax(std::string_view pattern);

}  // namespace om

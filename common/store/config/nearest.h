// Spelling suggestions for mistyped names.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace om {

// Returns the candidate with the smallest edit distance, among those that are close to `given`, share a
// prefix with it, or end in its words. Letter case, "_" and "-" are ignored.
std::optional<std::string> nearest(std::string_view given, const std::vector<std::string_view>& candidates);

// Whether the names differ by at most one typo, or two in a long name. Names with different digits never
// match.
bool is_typo_for(std::string_view given, std::string_view meant);

// Returns `did you mean "x"?`, or `use one of: x, y` if no candidate is close.
std::string suggestion(std::string_view given, const std::vector<std::string_view>& candidates);

}  // namespace om

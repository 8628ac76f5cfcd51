// Expands and checks an entry of "exclude_projects" or "profiles" before it becomes a PlacePattern.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace om {

constexpr std::string_view kWildcards = "*?[";

// Expands "~" and environment variables. Throws Error in the same form as PlacePattern.
std::string expand_entry(std::string_view entry);

// Throws Error if the entry names a missing folder that looks like a typo for an existing one, unless
// `is_named` says that another entry covers the existing one.
void refuse_misspelt_folder(std::string_view entry, const std::function<bool(std::string_view)>& is_named);

}  // namespace om

// The text of an entry of "exclude_projects" or "profiles", before it becomes a PlacePattern.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace om {

constexpr std::string_view kWildcards = "*?[";

// With "~" and variables filled in. Throws Error as PlacePattern does.
std::string expand_entry(std::string_view entry);

// Throws likewise if the entry names a folder that does not exist, and is a slip of the keyboard away from
// one that does, unless that `is_named` by another entry.
void refuse_near_miss(std::string_view entry, const std::function<bool(std::string_view)>& is_named);

}  // namespace om

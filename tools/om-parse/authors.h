// Asks git who wrote a history that is kept in a repository. Such a file does not say who typed it, and a
// clone brings those of everyone who committed theirs.
#pragma once

#include <set>
#include <string>

#include "common/base/os/platform.h"

namespace om::parse {

using LineSet = std::set<std::string, std::less<>>;

constexpr const char* kHowToImport = "if they are yours, import them with: om-parse FILE | om-score";

// Both functions throw Error if the file is in a repository, and git is missing or fails.

bool is_tracked(const Path& file);

// Returns the lines of `file` that someone other than the user was the first to commit, on any branch. They
// are trimmed, and none is blank. The user is whoever has one of the addresses in git's user.email.
LineSet lines_by_others(const Path& file);

}  // namespace om::parse

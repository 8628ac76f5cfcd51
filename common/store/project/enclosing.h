// Whose records a session is given unasked, where no repository marks its project.
#pragma once

#include <string>
#include <vector>

#include "common/store/project/project.h"

namespace om {

// The folders above a project without git, of which it may be a part. Not the home folder, nor those above it
// or right below "/", which hold anything.
std::vector<std::string> enclosing_projects(const Project& project);

// The names under which records of no project are filed. Earlier versions used that of the home folder.
inline std::vector<std::string> outside_projects() { return {"", environment("HOME").value_or("")}; }

}  // namespace om

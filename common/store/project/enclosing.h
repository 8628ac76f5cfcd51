// Decides which projects' records are recalled automatically in a folder that is not in a git repository.
#pragma once

#include <string>
#include <vector>

#include "common/store/project/project.h"

namespace om {

// Returns the parent folders of a project without git, since it may be part of one of them. Leaves out the
// home folder, its parents and the folders directly under "/", which hold unrelated work.
std::vector<std::string> enclosing_projects(const Project& project);

// Returns the values of "project" that mean no project. Stores from the first release also use the home
// folder for this.
inline std::vector<std::string> no_project_values() { return {"", environment("HOME").value_or("")}; }

}  // namespace om

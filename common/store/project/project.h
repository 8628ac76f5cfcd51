// Which project a folder belongs to. Reads git's files, and never runs git.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"

namespace om {

struct Project {
  std::string root;  // The same for a repository's subfolders and worktrees.
  std::string repo;  // Its remote, as "example.org/me/shop"; empty if it has none.

  // Whether a turn or memory is of this project, on this machine or another.
  template <typename Record>
  bool owns(const Record& record) const {
    return (!root.empty() && record.project == root) || (!repo.empty() && record.repo == repo);
  }
  bool operator==(const Project&) const = default;
};

// The repository that holds `folder`, which must be absolute but need not exist any more. Outside any, the
// folder is its own project. A repository of dot-files in $HOME does not claim the folders below it. What
// cannot be read counts as missing.
Project find_project(const Path& folder);

// That of work done in `folder`. None in $HOME or "/", where people ask about anything, and where desktop
// programs start their helpers.
Project project_at(const Path& folder);

// Empty if it is gone.
Path working_directory();
Project current_project();

// The names under which records may know the project that someone calls `name`. A folder stands for the
// project that it lies in, by its path and by its remote.
std::vector<std::string> project_names(const std::string& name);

// A git URL without scheme, credentials, port and ".git", so that all ways to reach one repository agree.
// Empty for a local path.
std::string normalise_remote(std::string_view url);

// Without ".", ".." and a last slash.
Path tidy(const Path& path);

// Where a walk up from `path` starts. It takes time by the square of the depth, and no project lies deeper.
Path upper_part(const Path& path);

}  // namespace om

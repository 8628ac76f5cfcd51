// Finds the project that a folder belongs to. Reads git's files, and never runs git.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"

namespace om {

struct Project {
  std::string root;  // The same for a repository's subfolders and worktrees.
  std::string repo;  // Its remote, as "example.org/me/shop"; empty if it has none.

  // Whether a turn or memory belongs to this project, on this machine or another.
  template <typename Record>
  bool owns(const Record& record) const {
    return (!root.empty() && record.project == root) || (!repo.empty() && record.repo == repo);
  }
  bool operator==(const Project&) const = default;
};

// Returns the repository that contains `folder`, which must be absolute but need not exist. A folder outside
// any repository is its own project. A dotfiles repository in $HOME does not include the folders below it.
// Unreadable files count as missing.
Project find_project(const Path& folder);

// Like find_project(), but returns no project for $HOME and "/", where people ask about anything and where
// desktop programs start their subprocesses.
Project project_at(const Path& folder);

// Returns the branch that is checked out in `folder`, "HEAD" if none is, and "" if that is unknown.
std::string branch_at(const Path& folder);

// Returns an empty path if the working directory has been deleted.
Path working_directory();
Project current_project();

// Returns the values of "project" or "repo" to search for when the user names a project. If `name` is a
// folder, these include the root and remote of its project.
std::vector<std::string> project_names(const std::string& name);

// Strips the scheme, credentials, port and ".git" from a git URL, so that all URLs of one repository compare
// equal. Returns "" for a local path.
std::string normalise_remote(std::string_view url);

// Removes "." and ".." parts and a trailing slash.
Path normalise_path(const Path& path);

// Returns the first 100 parts of `path`. Walking up a path takes quadratic time, and no real project is
// deeper.
Path limit_depth(const Path& path);

}  // namespace om

#include "common/store/project/enclosing.h"

#include "common/store/project/pattern.h"

namespace om {

std::vector<std::string> enclosing_projects(const Project& project) {
  const Path root = project.root;
  std::error_code unreadable;
  if (!root.is_absolute() || !project.repo.empty() || std::filesystem::exists(root / ".git", unreadable))
    return {};
  const std::string home = real_path(environment("HOME").value_or("/")) + '/';
  std::vector<std::string> folders;
  for (Path at = limit_depth(root).parent_path();
       at.parent_path().has_filename() && !home.starts_with(real_path(at.native()) + '/');
       at = at.parent_path()) {
    folders.push_back(at);
  }
  return folders;
}

}  // namespace om

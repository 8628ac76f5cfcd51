#include "common/store/project/project.h"

#include <algorithm>
#include <optional>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

bool is_home(const Path& folder) {
  const Path home = normalise_path(environment("HOME").value_or("/"));
  std::error_code missing;
  return folder == home || std::filesystem::equivalent(folder, home, missing);
}

// Returns "" unless `path` is a readable regular file.
std::string contents_of(const Path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  try {
    return read_file(path);
  } catch (const SystemError&) {
    return {};
  }
}

// Returns the normalised URL of "origin", or else of the first remote.
std::string remote_in(const Path& git) {
  const std::string config = contents_of(git / "config");
  std::string_view section;
  std::string_view first;
  for (std::string_view line : split(config, '\n')) {
    line = trim(line);
    if (line.starts_with('[')) section = line;
    const std::size_t equals = line.find('=');
    if (!section.starts_with("[remote ") || to_lower(trim(line.substr(0, equals))) != "url") continue;
    std::string_view url = trim(line.substr(equals + 1));
    url = consume(url, "\"") ? url.substr(0, url.find('"')) : url.substr(0, url.find_first_of(" \t"));
    if (contains(section, "\"origin\"")) return normalise_remote(url);
    if (first.empty()) first = url;
  }
  return normalise_remote(first);
}

std::optional<Project> repository_at(const Path& folder) {
  std::error_code ignored;
  const Path dot_git = folder / ".git";
  if (std::filesystem::is_directory(dot_git, ignored)) return Project{folder.string(), remote_in(dot_git)};

  const std::string link = contents_of(dot_git);
  std::string_view target = link;
  if (!consume(target, "gitdir:")) return std::nullopt;
  const Path git = normalise_path(folder / trim(target));
  // A worktree's .git points to <shared>/worktrees/<name>. Anything else is a submodule, which is a separate
  // project.
  if (git.parent_path().filename() != "worktrees") return Project{folder.string(), remote_in(git)};
  const Path shared = git.parent_path().parent_path();
  const bool hidden = shared.filename().string().starts_with('.');
  return Project{(hidden ? shared.parent_path() : shared).string(), remote_in(shared)};
}

}  // namespace

Path normalise_path(const Path& path) {
  const Path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

Path limit_depth(const Path& path) {
  constexpr int kDeepest = 100;
  std::size_t end = 0;
  for (int depth = 0; depth < kDeepest && end != std::string::npos; ++depth)
    end = path.native().find('/', end + 1);
  return path.native().substr(0, end);
}

Project find_project(const Path& folder) {
  if (!folder.is_absolute()) return {.root = folder.string()};
  const Path start = normalise_path(folder);
  for (Path at = limit_depth(start); at.has_filename() && (at == start || !is_home(at));
       at = at.parent_path()) {
    if (auto project = repository_at(at)) return *project;
  }
  return {.root = start.string()};
}

Project project_at(const Path& folder) {
  const Path place = normalise_path(folder);
  return !place.has_filename() || is_home(place) ? Project{} : find_project(place);
}

std::string branch_at(const Path& folder) {
  const Path start = normalise_path(folder);
  for (Path at = limit_depth(start); at.is_absolute() && at.has_filename() && (at == start || !is_home(at));
       at = at.parent_path()) {
    const std::string link = contents_of(at / ".git");
    std::string_view target = link;
    const std::string head = contents_of(at / (consume(target, "gitdir:") ? trim(target) : ".git") / "HEAD");
    if (head.empty()) continue;
    std::string_view name = trim(head);
    if (!consume(name, "ref: refs/heads/")) return "HEAD";
    return name == ".invalid" ? "" : std::string(name);  // A repository in reftable format writes that.
  }
  return {};
}

Path working_directory() {
  std::error_code gone;
  return std::filesystem::current_path(gone);
}

Project current_project() { return project_at(working_directory()); }

std::vector<std::string> project_names(const std::string& name) {
  std::vector<std::string> names{name.size() > 1 && name.ends_with('/') ? name.substr(0, name.size() - 1)
                                                                        : name};
  if (name != "." && name != ".." && !contains(name, "/")) return names;
  std::error_code missing;
  const Path folder = std::filesystem::canonical(expand_home(name), missing);
  if (missing) return names;
  const Project project = find_project(folder);
  names.push_back(project.root);
  if (!project.repo.empty()) names.push_back(project.repo);
  return names;
}

std::string normalise_remote(std::string_view url) {
  url = trim(url);
  const std::size_t scheme = url.find("://");
  const bool is_url = scheme != std::string_view::npos;
  if (is_url) url.remove_prefix(scheme + 3);
  // Use the last "@", because a password may itself contain "/" or "@".
  if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) url.remove_prefix(at + 1);
  url = url.substr(0, url.find_first_of("?#"));

  const std::size_t host_end = url.find_first_of(":/");
  if (host_end == 0 || host_end == std::string_view::npos || (!is_url && url[host_end] != ':')) return {};
  std::string_view path = url.substr(is_url ? std::min(url.find('/'), url.size()) : host_end + 1);
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  if (path.ends_with(".git")) path.remove_suffix(4);
  return path.empty() ? "" : to_lower(url.substr(0, host_end)) + "/" + std::string(path);
}

}  // namespace om

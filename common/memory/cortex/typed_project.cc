#include "common/memory/cortex/typed_project.h"

#include <set>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::memory {
namespace {

// A path that does not exist here is kept unchanged, since it may exist on another device.
Project project_of_path(const Path& path) {
  std::error_code missing;
  const Path folder = std::filesystem::canonical(path, missing);
  return missing ? Project{path.lexically_normal().string()} : find_project(folder);
}

// Returns the known project paths and repos that end in `name`.
std::set<std::string> places_named(std::string_view name, const Store& store, const index::Table& memories) {
  const std::string ending = '/' + to_lower(name);
  std::set<std::string> places;
  const auto search = [&](const index::Table& table) {
    table.for_each_term(facet_term(index::Facet::kProject), [&](const std::string& term, std::uint32_t) {
      const std::string place = term.substr(1);
      // Skip the bare name, which the edited memory itself has put in the index.
      if (contains(place, "/") && ('/' + to_lower(place)).ends_with(ending)) places.insert(place);
    });
  };
  search(memories);
  try {
    search(index::Table::open(store.index() / "turns"));
  } catch (const index::Unusable&) {
    return places;
  }
  return places;
}

}  // namespace

std::optional<Project> resolve_typed_project(std::string_view typed, const Store& store,
                                             const index::Table& memories) {
  typed = trim(typed);
  while (typed.size() > 1 && typed.ends_with('/')) typed.remove_suffix(1);
  if (typed.empty()) return Project();
  const bool from_home = consume(typed, "$HOME") || consume(typed, "${HOME}");
  const Path path = expand_home((from_home ? "~" : "") + std::string(typed));
  if (path.is_absolute()) return project_of_path(path);

  std::set<std::string> folders;
  std::set<std::string> repos;
  for (const std::string& place : places_named(typed, store, memories))
    (place.starts_with('/') ? folders : repos).insert(place);
  if (folders.size() > 1) return std::nullopt;
  if (!folders.empty()) return project_of_path(*folders.begin());
  if (stamp_of(home_directory() / path)) return project_of_path(home_directory() / path);
  // A repo starts with a host name.
  if (repos.size() != 1 || !contains(split(*repos.begin(), '/').front(), ".")) return std::nullopt;
  return Project{*repos.begin(), *repos.begin()};
}

}  // namespace om::memory

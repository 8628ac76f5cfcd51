#include "tools/om-serve/api/projects.h"

#include <algorithm>
#include <map>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/project/enclosing.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {
namespace {

bool is_no_project(const std::string& path) { return std::ranges::count(no_project_values(), path) != 0; }

// Returns "api", "work/api" and "/work/api" for "/work/api".
std::vector<std::string_view> ends_of(std::string_view path) {
  std::vector<std::string_view> ends;
  for (std::size_t at = path.size(); at-- > 1;) {
    if (path[at - 1] == '/' || path[at - 1] == '\\') ends.push_back(path.substr(at));
  }
  ends.push_back(path);
  return ends;
}

bool ends_in(std::string_view place, const std::string& name) {
  return std::ranges::count(ends_of(place), to_lower(name),
                            [](std::string_view end) { return to_lower(end); }) != 0;
}

}  // namespace

std::vector<std::string> KnownProject::facet_values() const {
  std::vector<std::string> values = paths;
  if (!repo.empty()) values.push_back(repo);
  return values;
}

std::vector<index::Doc> KnownProject::records_in(const index::Table& table,
                                                 const search::Selection& selection) const {
  std::vector<index::Doc> docs;
  for (const std::string& value : facet_values()) {
    std::vector<index::Doc> more;
    std::ranges::set_union(docs, table.visible_with(facet_term(index::Facet::kProject, value)),
                           std::back_inserter(more));
    docs = std::move(more);
  }
  std::erase_if(docs, [&](index::Doc doc) { return selection.is_empty() || !selection.allows(doc); });
  return docs;
}

Projects::Projects(const search::SearchContext& indexes, const std::string& profile) {
  std::map<std::string, std::string> repos;  // By path.
  const auto gather = [&](const index::Table& table, const search::Selection& selection, const auto& load) {
    if (selection.is_empty()) return;
    for (const std::string& value : search::facet_values(table, index::Facet::kProject)) {
      if (const auto known = repos.find(value);
          is_no_project(value) || (known != repos.end() && !known->second.empty()))
        continue;
      const std::vector<index::Doc> docs = table.visible_with(facet_term(index::Facet::kProject, value));
      const auto latest =
          std::find_if(docs.rbegin(), docs.rend(), [&](index::Doc doc) { return selection.allows(doc); });
      if (latest == docs.rend()) continue;
      if (const auto record = load(*latest); record.project == value) repos[value] = record.repo;
    }
  };
  const search::Filter filter{.profile = profile, .suggestions = search::Suggestions::kIncluded};
  gather(indexes.turns.table(), search::Selection::of_turns(indexes, filter),
         [&](index::Doc doc) { return indexes.turns.load(doc); });
  gather(indexes.memories.table(), {indexes.memories.table(), search::Selection::Of::kMemories, filter},
         [&](index::Doc doc) { return indexes.memory(doc).value_or(Memory()); });
  for (const auto& [path, repo] : repos) add(path, repo);
  choose_names();
}

void Projects::add(const std::string& path, const std::string& repo) {
  const auto same = repo.empty() ? all_.end() : std::ranges::find(all_, repo, &KnownProject::repo);
  if (same == all_.end()) return all_.push_back({{path}, repo});
  std::error_code unreadable;
  const bool first_is_here = std::filesystem::exists(same->paths.front(), unreadable);
  const bool goes_first = !first_is_here && std::filesystem::exists(path, unreadable);
  same->paths.insert(goes_first ? same->paths.begin() : same->paths.end(), path);
}

void Projects::choose_names() {
  std::map<std::string, std::size_t> uses;
  for (const KnownProject& project : all_) {
    for (const std::string_view end : ends_of(project.paths.front())) ++uses[to_lower(end)];
  }
  for (KnownProject& project : all_) {
    const std::vector<std::string_view> ends = ends_of(project.paths.front());
    project.name = *std::find_if(ends.begin(), ends.end() - 1,
                                 [&](std::string_view end) { return uses[to_lower(end)] == 1; });
  }
}

const KnownProject* Projects::at(std::string_view path) const {
  const auto found = std::ranges::find_if(
      all_, [&](const KnownProject& each) { return std::ranges::count(each.paths, path) != 0; });
  return found == all_.end() ? nullptr : &*found;
}

// A project that the store already knows keeps its repo, even if its folder is on another machine.
Project Projects::called(const std::string& name) const {
  if (name.empty()) return {};
  if (printable_line(name) != name) throw Refusal(400, "a project's name cannot have a control character");
  if (const KnownProject* known = at(name)) return {name, known->repo};
  if (const Path folder = expand_home(name); folder.is_absolute()) return project_at(folder);

  std::vector<std::string> paths;
  for (const KnownProject& each : all_) {
    if (std::ranges::any_of(each.facet_values(),
                            [&](const std::string& place) { return ends_in(place, name); }))
      paths.push_back(each.paths.front());
  }
  if (paths.size() == 1) return called(paths.front());
  throw Refusal(
      400,
      paths.empty() ? "no project has that name" : "several projects have that name: " + join(paths, ", "),
      "give the absolute path of its folder");
}

void Projects::write_field(json::Writer& out, const std::string& path) const {
  if (is_no_project(path)) return;
  const KnownProject* known = at(path);
  out.key("project").begin_object().field("path", known != nullptr ? known->paths.front() : path);
  out.field("name", known != nullptr ? std::string_view(known->name) : search::project_name(path))
      .end_object();
}

}  // namespace om::serve

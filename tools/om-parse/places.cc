#include "tools/om-parse/places.h"

#include "common/base/os/files.h"
#include "common/base/text/percent.h"
#include "common/search/index/table.h"

namespace om::parse {

Path data_directory() { return folder_from("XDG_DATA_HOME", ".local/share"); }

void add_in_each(std::vector<Place>& places, const Path& folder, std::string_view name,
                 bool (*wants)(std::string_view)) {
  try {
    for (const std::string& child : list_directory(folder)) places.push_back({folder / child / name, wants});
  } catch (const SystemError&) {
    places.push_back({folder, [](std::string_view) { return false; }});  // The walk reports the failure.
  }
}

std::vector<Path> vscode_folders() {
  std::vector<Path> folders;
  const auto add_if_present = [&](const std::string& application) {
    std::error_code missing;
    if (Path user = application + "/User"; is_directory(user, missing)) folders.push_back(std::move(user));
  };
  const std::string settings = application_settings_directory().string() + '/';
  for (const char* name : {"Code", "Code - Insiders", "Code - OSS", "VSCodium", "Cursor", "Windsurf"})
    add_if_present(settings + name);
  const std::string home = home_directory().string() + '/';
  for (const char* name :
       {".vscode-server/data", ".vscode-server-insiders/data", ".vscodium-server/data", ".cursor-server/data",
        ".local/share/code-server", ".var/app/com.visualstudio.code/config/Code"}) {
    add_if_present(home + name);
  }
  if (const auto portable = environment("VSCODE_PORTABLE")) add_if_present(*portable + "/user-data");
  return folders;
}

std::vector<Path> known_projects(const Store& store) {
  std::vector<Path> projects;
  try {
    // The index lists each project under its path and under its git remote.
    index::Table::open(store.index() / "turns")
        .for_each_term(facet_term(index::Facet::kProject, "/"), [&](const std::string& term, std::uint32_t) {
          projects.emplace_back(term.substr(1));
        });
  } catch (const index::Unusable&) {
    return {};  // The next om-score or om-dream rebuilds it.
  }
  std::ranges::sort(projects);
  projects.erase(std::unique(projects.begin(), projects.end()), projects.end());
  return projects;
}

std::string path_in_uri(std::string_view uri) {
  if (!consume(uri, "file://") && !consume(uri, "vscode-remote://")) return {};
  return percent_decode(uri.substr(std::min(uri.find('/'), uri.size())));
}

}  // namespace om::parse

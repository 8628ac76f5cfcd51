#include "common/store/project/entries.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common/base/os/files.h"
#include "common/base/util/error.h"
#include "common/base/util/strings.h"
#include "common/store/config/nearest.h"
#include "common/store/project/project.h"

namespace om {
namespace {

std::string with_variables(std::string_view text) {
  std::string expanded;
  for (std::size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
    expanded += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);
    const bool has_braces = consume(text, "{");
    const std::string name(text.begin(),
                           std::ranges::find_if(text, [](char c) { return !is_alnum(c) && c != '_'; }));
    text.remove_prefix(name.size());
    const auto value = environment(name);
    if (!value || (has_braces && !consume(text, "}")))
      throw Error("has a variable that is not set here",
                  "write the path out; scheduled runs have no variable but $HOME");
    expanded += *value;
  }
  return expanded += text;
}

std::vector<std::string> names_in(const Path& folder) {
  try {
    return list_directory(folder);
  } catch (const SystemError&) {
    return {};
  }
}

// Returns the existing folders whose path equals `path` except for letter case and typos.
std::vector<Path> folders_like(const Path& path) {
  std::error_code missing;
  if (std::filesystem::exists(path, missing) || !path.has_filename()) return {path};
  std::vector<Path> found;
  const std::string wanted = to_lower(path.filename().native());
  for (const Path& parent : folders_like(path.parent_path())) {
    for (const std::string& name : names_in(parent)) {
      if ((to_lower(name) == wanted || is_typo_for(wanted, name)) &&
          std::filesystem::is_directory(parent / name, missing))
        found.push_back(parent / name);
    }
  }
  return found;
}

}  // namespace

std::string expand_entry(std::string_view entry) {
  entry = trim(entry);
  consume(entry, "file://");
  return expand_home(with_variables(entry));
}

void refuse_misspelt_folder(std::string_view entry, const std::function<bool(std::string_view)>& is_named) {
  std::string text = expand_entry(entry);
  if (!text.starts_with('/')) return;
  if (const std::size_t wild = text.find_first_of(kWildcards); wild != std::string::npos)
    text.resize(text.rfind('/', wild) + 1);
  const Path named = limit_depth(normalise_path(text));
  const std::vector<Path> near = folders_like(named);
  const auto is_meant = [&](const Path& folder) {
    return to_lower(folder.native()) == to_lower(named.native()) || is_named(folder.native());
  };
  if (near.empty() || std::ranges::any_of(near, is_meant)) return;
  throw Error("names a folder that does not exist",
              "did you mean \"" + near.front().string() + "\"? If not, create the folder");
}

}  // namespace om

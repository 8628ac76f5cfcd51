#include "common/setup/install/installation.h"

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om::setup {
namespace {

Path tidy(const Path& path) {
  const Path full = std::filesystem::absolute(path);
  // After a symbolic link, ".." can only be resolved by asking the file system.
  const Path normal =
      contains(full.native(), "..") ? std::filesystem::weakly_canonical(full) : full.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

Path folder_of_tools(const std::string& invoked_as) {
  const Path self =
      tidy(contains(invoked_as, "/") ? Path(invoked_as) : find_program(invoked_as).value_or(invoked_as));
  const bool has_other_tools =
      std::ranges::all_of(Words{"om-parse", "om-score", "om-dream", "om-grep", "om-mcp"},
                          [&](const std::string& tool) { return is_executable(self.parent_path() / tool); });
  return (has_other_tools ? self : std::filesystem::weakly_canonical(self)).parent_path();
}

bool is_same_folder(const Path& a, const Path& b) {
  std::error_code ignored;
  return tidy(a) == tidy(b) || std::filesystem::equivalent(a, b, ignored);
}

// Expands a leading ~ or $HOME, as a shell would.
std::string expand(std::string_view word) {
  if (consume(word, "$HOME") || consume(word, "${HOME}")) return expand_home("~" + std::string(word));
  return expand_home(word);
}

}  // namespace

Installation::Installation(const std::string& invoked_as, const Store& store)
    : tools_(folder_of_tools(invoked_as)), store_(tidy(store.root())) {}

bool Installation::is_default_store() const {
  return environment("HOME") && is_same_folder(store_.root(), home_directory() / ".onememory");
}

Words Installation::command(std::string_view tool, const Words& arguments) const {
  Words words{tools_ / tool};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const auto variable = environment("ONEMEMORY_HOME");
  if (!is_default_store() || (variable && !is_same_folder(expand_home(*variable), store_.root()))) {
    words.insert(words.end(), {"--store", store_.root()});
  }
  return words;
}

std::string Installation::advice(std::string_view tool, const Words& arguments) const {
  Words words = command(tool, arguments);
  if (find_program(tool)) words.front() = tool;
  return shell_line(words);
}

bool Installation::runs(const Words& words, std::string_view tool) const {
  if (std::ranges::none_of(words, [&](const std::string& word) { return Path(word).filename() == tool; }))
    return false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::string_view word = words[at];
    const bool follows_flag = at > 0 && words[at - 1] == "--store";
    if (follows_flag || consume(word, "--store=") || consume(word, "ONEMEMORY_HOME=")) {
      return !word.empty() && is_same_folder(expand(word), store_.root());
    }
  }
  return is_default_store();
}

std::string Installation::tag() const { return to_hex(hash(store_.root().string())).substr(0, 8); }

std::optional<std::string> missing_tool(const Words& words) {
  const auto missing = std::ranges::find_if(words, [](const std::string& word) {
    const std::string name = Path(word).filename();
    const bool is_tool =
        std::ranges::count(
            split("om-browser om-capture om-dream om-export om-grep om-mcp om-parse om-score", ' '), name) >
        0;
    return is_tool && word.starts_with('/') && !is_executable(word);
  });
  return missing == words.end() ? std::nullopt : std::optional(*missing);
}

std::string short_name(const Path& path) {
  std::string_view rest = path.native();
  const auto home = environment("HOME");
  return home && consume(rest, *home) && rest.starts_with('/') ? "~" + std::string(rest) : path.string();
}

}  // namespace om::setup

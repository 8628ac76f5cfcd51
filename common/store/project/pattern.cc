#include "common/store/project/pattern.h"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <memory>

#include "common/base/util/error.h"
#include "common/base/util/strings.h"
#include "common/store/project/entries.h"
#include "common/store/project/project.h"

namespace om {
namespace {

bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

// Rejects syntax that other programs accept, such as several paths in one string, and that is unlikely in a
// real path.
void refuse_unsupported_syntax(std::string_view text) {
  const auto has_any = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
  };
  if (text.empty()) throw Error("is empty", "remove it");
  if (has_any({",~", ", ~", ":~", " ~/", ";~", ",/", ", /", ":/", ";/", "|"}) ||
      (has_any({","}) && (has_any({"{"}) || !text.starts_with('/'))))
    throw Error("lists several paths", "make each path a separate entry of the list");
  const bool has_control = std::ranges::any_of(text, [](char c) { return is_ascii(c) && c < ' '; });
  if (has_control || contains("~^!%\"'", text.substr(0, 1)) || (has_any({"\\"}) && !has_any({"/"})) ||
      text == "." || text.starts_with(".."))
    throw Error("is not a valid folder or git remote",
                R"(write it as "~/clients", "/srv/*/secret" or "example.org/acme")");
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  if (::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return {};
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  // ".*" matches "." and ".." too.
  std::erase_if(paths, [](const std::string& path) { return normalise_path(path).native() != path; });
  return paths;
}

// In a shell ".*" means hidden folders, and in a regular expression it means anything. Take the first meaning
// in the home folder, where hidden folders are common, and the second elsewhere.
Path with_regex_stars_as_globs(const Path& path) {
  const Path home = normalise_path(environment("HOME").value_or("/"));
  Path plain;
  for (const Path& name : path) plain /= name == ".*" && plain != home && path != name ? "*" : name;
  return plain;
}

}  // namespace

PlacePattern::PlacePattern(std::string_view entry) : size_(entry.size()) {
  std::string text = expand_entry(entry);
  if (const std::string remote = text.starts_with('/') ? "" : normalise_remote(text);
      !remote.empty() && !contains(text, "\\"))
    text = remote;
  if (text.ends_with(".git")) add(text.substr(0, text.size() - 4));
  refuse_unsupported_syntax(text);

  text = with_regex_stars_as_globs(normalise_path(text)).string();
  if (text.starts_with('/')) {
    add_rooted(text == "/" ? "/*" : text);
    return;
  }
  add(text);
  if (contains(text, "/")) add("*/" + text);
  if (const auto home = environment("HOME"); home && text.find_first_of(kWildcards) != 0)
    add_rooted(normalise_path(Path(*home) / text).string());
}

// "acme/*" also matches acme itself, and "**" also matches zero folders.
void PlacePattern::add(std::string pattern) {
  pattern = to_lower(pattern);
  if (std::ranges::count(patterns_, pattern) > 0) return;
  patterns_.push_back(pattern);
  const std::size_t slash = pattern.rfind('/');
  if (slash != 0 && (pattern.ends_with("/*") || pattern.ends_with("/**")) && pattern[slash - 1] != '*')
    add(pattern.substr(0, slash));
  if (const std::size_t stars = pattern.find("/**/"); stars != std::string::npos)
    add(pattern.erase(stars, 3));
}

void PlacePattern::add_rooted(const std::string& pattern) {
  add(pattern);
  const std::size_t wild = pattern.find_first_of(kWildcards);
  const std::size_t plain = wild == std::string::npos ? pattern.size() : pattern.rfind('/', wild);
  add(real_path(pattern.substr(0, plain)) + pattern.substr(plain));
  for (const std::string& path : paths_matching(pattern)) {
    folders_.push_back(path);
    if (std::string real = real_path(path); real != path) {
      add(real);
      folders_.push_back(std::move(real));
    }
  }
}

std::size_t PlacePattern::matched_length(std::string_view place) const {
  if (place.empty()) return 0;
  std::string rest = to_lower(limit_depth(normalise_path(place)).native());
  while (!rest.empty()) {
    const std::size_t slash = rest.rfind('/');
    const std::string name = rest.substr(slash + 1);
    const auto names_it = [&](const std::string& pattern) {
      return matches(pattern, contains(pattern, "/") ? rest : name);
    };
    if (std::ranges::any_of(patterns_, names_it)) return rest.size();
    rest.resize(slash == std::string::npos ? 0 : slash);
  }
  return 0;
}

bool PlacePattern::may_match_slug(std::string_view slug) const {
  const std::string dashed = '-' + to_lower(slug) + '-';
  return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
    // A wildcard may have matched punctuation, which the slug merges into a neighbouring dash.
    const std::size_t wild = std::min(pattern.find_first_of("?["), pattern.size());
    std::string wanted = slug_of(pattern.substr(0, wild), "*") + (wild < pattern.size() ? "*" : "-*");
    if (wanted.starts_with("*-")) wanted.erase(0, 2);
    return matches((pattern.starts_with('/') ? "-" : "*-") + wanted, dashed);
  });
}

std::string slug_of(std::string_view path, std::string_view kept) {
  std::string words(path);
  std::ranges::replace_if(
      words,
      [&](char c) {
        return !is_alnum(c) && !contains(kept, {&c, 1});
      },
      ' ');
  words = squeeze(words);
  std::ranges::replace(words, ' ', '-');
  return words;
}

std::string real_path(std::string_view place) {
  if (!place.starts_with('/')) return std::string(place);
  std::error_code unreadable;
  const Path real = std::filesystem::weakly_canonical(limit_depth(place), unreadable);
  return unreadable ? std::string(place) : normalise_path(real).string();
}

}  // namespace om

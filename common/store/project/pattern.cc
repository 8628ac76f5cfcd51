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

bool fits(const std::string& form, const std::string& text) {
  return form == text || ::fnmatch(form.c_str(), text.c_str(), 0) == 0;
}

// What other programs would understand, and a path here would hardly hold.
void refuse_foreign_syntax(std::string_view text) {
  const auto has_any = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
  };
  if (text.empty()) throw Error("is empty", "take it out");
  if (has_any({",~", ", ~", ":~", " ~/", ";~", ",/", ", /", ":/", ";/", "|"}) ||
      (has_any({","}) && (has_any({"{"}) || !text.starts_with('/'))))
    throw Error("names several places", "give each an entry of its own in the list");
  const bool has_control = std::ranges::any_of(text, [](char c) { return is_ascii(c) && c < ' '; });
  if (has_control || contains("~^!%\"'", text.substr(0, 1)) || (has_any({"\\"}) && !has_any({"/"})) ||
      text == "." || text.starts_with(".."))
    throw Error("can name no folder", R"(write it as "~/clients", "/srv/*/secret" or "example.org/acme")");
}

std::vector<std::string> paths_matching(const std::string& form) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  if (::glob(form.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return {};
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  // ".*" matches "." and ".." too.
  std::erase_if(paths, [](const std::string& path) { return tidy(path).native() != path; });
  return paths;
}

// To a shell ".*" is the hidden folders, and in a regular expression it is all of them. It stands for the
// first only in the home folder, where those are kept.
Path with_plain_stars(const Path& path) {
  const Path home = tidy(environment("HOME").value_or("/"));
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
  refuse_foreign_syntax(text);

  text = with_plain_stars(tidy(text)).string();
  if (text.starts_with('/')) {
    add_rooted(text == "/" ? "/*" : text);
    return;
  }
  add(text);
  if (contains(text, "/")) add("*/" + text);
  if (const auto home = environment("HOME"); home && text.find_first_of(kWildcards) != 0)
    add_rooted(tidy(Path(*home) / text).string());
}

// "acme/*" means acme itself too, and "**" may stand for no folder at all.
void PlacePattern::add(std::string form) {
  form = to_lower(form);
  if (std::ranges::count(forms_, form) > 0) return;
  forms_.push_back(form);
  const std::size_t slash = form.rfind('/');
  if (slash != 0 && (form.ends_with("/*") || form.ends_with("/**")) && form[slash - 1] != '*')
    add(form.substr(0, slash));
  if (const std::size_t stars = form.find("/**/"); stars != std::string::npos) add(form.erase(stars, 3));
}

void PlacePattern::add_rooted(const std::string& form) {
  add(form);
  const std::size_t wild = form.find_first_of(kWildcards);
  const std::size_t plain = wild == std::string::npos ? form.size() : form.rfind('/', wild);
  add(real_path(form.substr(0, plain)) + form.substr(plain));
  for (const std::string& path : paths_matching(form)) {
    folders_.push_back(path);
    if (std::string real = real_path(path); real != path) {
      add(real);
      folders_.push_back(std::move(real));
    }
  }
}

std::size_t PlacePattern::matched_length(std::string_view place) const {
  if (place.empty()) return 0;
  std::string rest = to_lower(upper_part(tidy(place)).native());
  while (!rest.empty()) {
    const std::size_t slash = rest.rfind('/');
    const std::string name = rest.substr(slash + 1);
    const auto names_it = [&](const std::string& form) {
      return fits(form, contains(form, "/") ? rest : name);
    };
    if (std::ranges::any_of(forms_, names_it)) return rest.size();
    rest.resize(slash == std::string::npos ? 0 : slash);
  }
  return 0;
}

bool PlacePattern::may_match_slug(std::string_view slug) const {
  const std::string dashed = '-' + to_lower(slug) + '-';
  return std::ranges::any_of(forms_, [&](const std::string& form) {
    // A wildcard may stand for punctuation, which has become one dash with that beside it.
    const std::size_t wild = std::min(form.find_first_of("?["), form.size());
    std::string wanted = slug_of(form.substr(0, wild), "*") + (wild < form.size() ? "*" : "-*");
    if (wanted.starts_with("*-")) wanted.erase(0, 2);
    return fits((form.starts_with('/') ? "-" : "*-") + wanted, dashed);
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
  const Path real = std::filesystem::weakly_canonical(upper_part(place), unreadable);
  return unreadable ? std::string(place) : tidy(real).string();
}

}  // namespace om

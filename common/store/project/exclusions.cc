#include "common/store/project/exclusions.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/config/privacy.h"
#include "common/store/project/entries.h"

namespace om {
namespace {

// Maps a path under /home/<user>/ or /Users/<user>/ to the same path under our home. Returns "" for any other
// path.
std::string in_local_home(std::string_view place) {
  const auto home = environment("HOME");
  if (!home || !(consume(place, "/home/") || consume(place, "/Users/")) || !contains(place, "/")) return {};
  return std::string(*home).append(place.substr(place.find('/')));
}

}  // namespace

Exclusions::Exclusions(const Config& config) {
  require_valid_privacy(config);
  const std::vector<std::string> entries =
      config.texts("exclude_projects").value_or(std::vector<std::string>());
  std::size_t at = 0;
  try {
    for (; at < entries.size(); ++at) {
      patterns_.emplace_back(entries[at]);
      fingerprint_ = hash(entries[at], fingerprint_);
    }
    for (at = 0; at < entries.size(); ++at)
      refuse_misspelt_folder(entries[at], [this](std::string_view folder) { return covers(folder); });
  } catch (const Error& error) {
    throw Error(
        {.file = config.file().string(),
         .cause = fmt::format(R"(entry {} of "exclude_projects" {}{})", at + 1, error.what(), kUntilFixed),
         .remedy = error.problem().remedy});
  }
}

Exclusions Exclusions::of_every_project() {
  Exclusions all;
  all.patterns_.emplace_back("*");
  all.fingerprint_ = hash("*");
  return all;
}

bool Exclusions::covers(std::string_view place) const {
  if (empty() || place.empty()) return false;
  const auto is_named = [this](std::string_view path) {
    return std::ranges::any_of(patterns_,
                               [&](const PlacePattern& each) { return each.matched_length(path) != 0; });
  };
  const auto is_named_as = [&](const std::string& other) { return other != place && is_named(other); };
  return is_named(place) || is_named_as(real_path(place)) || is_named_as(in_local_home(place));
}

bool Exclusions::covers(std::string_view folder, const Project& project) const {
  return covers(folder) || (project.root != folder && covers(project.root)) || covers(project.repo);
}

bool Exclusions::may_cover_slug(std::string_view slug) const {
  return std::ranges::any_of(patterns_, [&](const PlacePattern& each) { return each.may_match_slug(slug); });
}

}  // namespace om

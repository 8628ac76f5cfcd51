#include "common/store/project/profiles.h"

#include "common/store/project/entries.h"
#include "common/store/project/exclusions.h"
#include "common/store/records/fields.h"

namespace om {

Profiles::Profiles(const Config& config, std::string chosen) : usual_(std::move(chosen)) {
  if (!usual_.empty()) return;
  usual_ = config.text("profile").value_or("");
  if (usual_.empty()) usual_ = kDefaultProfile;
  if (environment("ONEMEMORY_PROFILE")) return;

  const json::Value map = config.at("profiles");
  const auto refuse = [&] {
    config.refuse("profiles",
                  R"(an object that gives each profile its folders, as {"work": ["~/work"]} does)");
  };
  if (map && !map.is_object()) refuse();
  std::vector<std::pair<std::string_view, std::string_view>> entries;  // (entry, profile)
  for (const json::Member profile : map.members()) {
    const auto add = [&](json::Value entry) {
      if (entry.str().empty() || profile.name.empty()) refuse();
      entries.emplace_back(entry.str(), profile.name);
    };
    if (!profile.value.is_array()) add(profile.value);
    for (const json::Value entry : profile.value.items()) add(entry);
  }
  try {
    for (const auto& [entry, profile] : entries) patterns_.emplace_back(PlacePattern(entry), profile);
    for (const auto& [entry, profile] : entries)
      refuse_misspelt_folder(entry,
                             [this](std::string_view folder) { return !assigned_to(folder, {}).empty(); });
  } catch (const Error& error) {
    throw Error({.file = config.file().string(),
                 .cause = std::string(R"(an entry of "profiles" )") + error.what(),
                 .remedy = error.problem().remedy});
  }
}

std::string Profiles::assigned_to(std::string_view folder, const Project& project) const {
  if (patterns_.empty()) return {};
  for (const std::string& place : {std::string(folder), real_path(folder), project.root, project.repo}) {
    // A wildcard can match as much of the path as a literal name, so ties go to the longer pattern.
    std::pair<std::size_t, std::size_t> nearest;
    const std::string* owner = nullptr;
    for (const auto& [pattern, profile] : patterns_) {
      const std::pair nearness(pattern.matched_length(place), pattern.size());
      if (nearness.first == 0 || nearness <= nearest) continue;
      nearest = nearness;
      owner = &profile;
    }
    if (owner != nullptr) return *owner;
  }
  return {};
}

std::string Profiles::of(std::string_view folder, const Project& project) const {
  std::string profile = assigned_to(folder, project);
  return profile.empty() ? usual_ : profile;
}

bool is_excluded(const Config& config, std::string_view folder, const Project& project) {
  return Exclusions(Config(config.file())).covers(folder, project);
}

}  // namespace om

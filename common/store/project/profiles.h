// Maps a folder to its profile. Writers and readers both use this, so they always agree.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/project/pattern.h"
#include "common/store/project/project.h"

namespace om {

class Profiles {
 public:
  // `chosen` is the value of --profile, if any. It, or else $ONEMEMORY_PROFILE, overrides the "profiles"
  // setting. Throws Error for an invalid setting.
  explicit Profiles(const Config& config, std::string chosen = {});

  // Returns the profile that "profiles" assigns to work in `folder`, which is in `project`, or "" if there is
  // none. Either argument may be empty. The folder is tried first, then the project's root, then its remote;
  // the most specific pattern wins.
  std::string assigned_to(std::string_view folder, const Project& project) const;

  // Like the above, but returns usual() if no profile is assigned.
  std::string of(std::string_view folder, const Project& project) const;

  // The chosen profile, else the "profile" setting, else kDefaultProfile.
  const std::string& usual() const { return usual_; }

 private:
  std::string usual_;
  std::vector<std::pair<PlacePattern, std::string>> patterns_;  // (pattern, profile)
};

// Reads the config file again, since it may have changed after `config` was loaded. Throws the same errors as
// Exclusions.
bool is_excluded(const Config& config, std::string_view folder, const Project& project);

}  // namespace om

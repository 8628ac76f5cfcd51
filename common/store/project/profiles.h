// What the config says of a folder: whose profile it is, and whether it is excluded. Writers and readers both
// ask here, so they agree.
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
  // `chosen` is what a flag said, if anything. It, or else $ONEMEMORY_PROFILE, beats the file's map of
  // folders. Throws Error for a setting of the wrong type.
  explicit Profiles(const Config& config, std::string chosen = {});

  // The profile that claims work in `folder`, which lies in `project`; either may be empty. The folder counts
  // before the project's root, and that before its remote. Of two patterns the nearer counts. Empty for none.
  std::string claiming(std::string_view folder, const Project& project) const;

  // The same, but the usual profile where none claims it.
  std::string of(std::string_view folder, const Project& project) const;

  // The chosen profile, else the config's, else the default.
  const std::string& usual() const { return usual_; }

 private:
  std::string usual_;
  std::vector<std::pair<PlacePattern, std::string>> patterns_;  // Each with its profile.
};

// By the file as it is now, which may have changed since `config` was read. Throws what Exclusions does.
bool is_excluded(const Config& config, std::string_view folder, const Project& project);

}  // namespace om

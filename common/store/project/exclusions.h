// The projects listed in "exclude_projects". All code that stores, recalls or sends text checks here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/project/pattern.h"
#include "common/store/project/project.h"

namespace om {

class Exclusions {
 public:
  // Throws Error if any privacy setting is invalid; see config/privacy.h.
  explicit Exclusions(const Config& config);

  // Excludes every project. A reader uses this when the settings are invalid.
  static Exclusions of_every_project();

  bool empty() const { return patterns_.empty(); }
  // A hash of the entries, or 0 if there are none.
  std::uint64_t fingerprint() const { return fingerprint_; }
  const std::vector<PlacePattern>& patterns() const { return patterns_; }

  // Whether a folder or git remote is excluded. A folder in another machine's home counts as the same folder
  // in ours.
  bool covers(std::string_view place) const;
  // Whether work in `folder`, which is in `project`, is excluded. Either may be empty.
  bool covers(std::string_view folder, const Project& project) const;
  // Whether a folder that is known only by its slug_of() might be excluded.
  bool may_cover_slug(std::string_view slug) const;

 private:
  Exclusions() = default;

  std::vector<PlacePattern> patterns_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace om

// The projects that the user keeps out, by "exclude_projects". Whatever stores, recalls or sends asks here.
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
  // Throws Error while any privacy setting is at fault; see config/privacy.h.
  explicit Exclusions(const Config& config);

  // For a reader that cannot tell which are meant.
  static Exclusions of_every_project();

  bool empty() const { return patterns_.empty(); }
  // Changes with the entries; 0 without any.
  std::uint64_t fingerprint() const { return fingerprint_; }
  const std::vector<PlacePattern>& patterns() const { return patterns_; }

  // A folder or a remote. A folder in another machine's home counts as the same one in ours.
  bool covers(std::string_view place) const;
  // Work in `folder`, which lies in `project`; either may be empty.
  bool covers(std::string_view folder, const Project& project) const;
  // Work in a folder of which only the slug is known.
  bool may_cover_slug(std::string_view slug) const;

 private:
  Exclusions() = default;

  std::vector<PlacePattern> patterns_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace om

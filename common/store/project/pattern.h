// An entry of "exclude_projects" or "profiles": some folders or remotes, however a person would write them.
// See onememory-config(5).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace om {

class PlacePattern {
 public:
  // Follows the links that it names, as they are now. Throws Error, whose cause completes a sentence about
  // the entry and does not quote it, if it can name nothing.
  explicit PlacePattern(std::string_view entry);

  // How much of `place`, a folder or a remote, it names at most: that itself, or something that holds it. 0
  // for none.
  std::size_t matched_length(std::string_view place) const;

  // Whether it may name a folder that is known only by its slug.
  bool may_match_slug(std::string_view slug) const;

  // The folders on this machine that it names, by each of their paths.
  const std::vector<std::string>& folders() const { return folders_; }
  // Of the entry. The longer is taken for the more exact.
  std::size_t size() const { return size_; }

 private:
  void add(std::string form);
  void add_rooted(const std::string& form);

  std::vector<std::string> forms_;  // For fnmatch(), in lower case.
  std::vector<std::string> folders_;
  std::size_t size_;
};

// A path with one dash for each run of anything but letters, digits and what is `kept`, and none at the ends.
std::string slug_of(std::string_view path, std::string_view kept = "");

// With its links followed, as far as it exists. Anything but an absolute path stays as it is.
std::string real_path(std::string_view place);

}  // namespace om

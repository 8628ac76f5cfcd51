// Matches folders and git remotes against one entry of "exclude_projects" or "profiles". See
// onememory-config(5) for the syntax.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace om {

class PlacePattern {
 public:
  // Symbolic links are resolved once, here. Throws Error if the entry is invalid. The error's cause is a
  // phrase such as "is empty", which the caller completes; it does not quote the entry.
  explicit PlacePattern(std::string_view entry);

  // Returns the length of the longest matching prefix of `place`, a folder or a remote, or 0 if neither it
  // nor a parent matches.
  std::size_t matched_length(std::string_view place) const;

  // Whether it might match a folder that is known only by its slug_of().
  bool may_match_slug(std::string_view slug) const;

  // The matching folders on this machine, both with and without links resolved.
  const std::vector<std::string>& folders() const { return folders_; }
  // The length of the entry. A longer entry is assumed to be more specific.
  std::size_t size() const { return size_; }

 private:
  void add(std::string pattern);
  void add_rooted(const std::string& pattern);

  std::vector<std::string> patterns_;  // For fnmatch(), in lower case.
  std::vector<std::string> folders_;
  std::size_t size_;
};

// Replaces each run of characters other than letters, digits and `kept` with one dash, and trims dashes from
// the ends.
std::string slug_of(std::string_view path, std::string_view kept = "");

// Resolves symbolic links in the part of the path that exists. Returns anything but an absolute path
// unchanged.
std::string real_path(std::string_view place);

}  // namespace om

// The web browsers that can run the extension, and how each finds its host, om-browser.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/setup/install/installation.h"

namespace om::setup {

struct Browser {
  std::string title;
  bool is_firefox = false;
  std::vector<Path> profile_folders;  // It has been used if one of these exists.
  Path manifest;                      // The file that names our host.
  std::string snap;
  std::string flatpak;

  bool is_used() const;
  // Returns "Snap" or "Flatpak" if it has been used in such a sandbox, and otherwise "".
  std::string sandbox() const;
};

std::vector<Browser> all_browsers();

// Returns the text of a manifest that lets only our extension start `program`.
std::string host_manifest(const Browser& browser, const Path& program);

// A manifest has no place for arguments, so a store other than the default needs this script.
Path host_launcher(const Store& store);

// Returns the program in the browser's manifest and, if that is a launcher, the words in it. Empty if there
// is no manifest.
Words registered_host(const Browser& browser);

// Returns the folder that a browser can load the extension from.
std::optional<Path> extension_folder(const Installation& installation);

}  // namespace om::setup

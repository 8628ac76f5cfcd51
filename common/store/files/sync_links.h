// Protects appended lines from a race with Syncthing.
//
// Syncthing ignores our locks. When another machine has rewritten a file, Syncthing checks that the local
// copy is unchanged and then replaces it, and lines appended between those two steps would be lost. So a
// writer first makes a hard link to the file in local/held/, and the next dream recovers any lost lines from
// it.
#pragma once

#include <vector>

#include "common/store/files/store.h"

namespace om {

// Makes the link, if Syncthing manages the store. A failure to link is ignored.
void link_before_append(const WriteAccess& access, const Path& file);

struct SyncLink {
  Path link;
  Path original;
};

std::vector<SyncLink> sync_links(const Store& store);

}  // namespace om

// Syncthing takes no lock. It replaces a file that another machine has rewritten an instant after it has seen
// that the file is unchanged here, and lines that are appended in that instant would go with the old file. So
// a writer first gives the file a second name, in local/held/, where a dream finds them.
#pragma once

#include <vector>

#include "common/store/files/store.h"

namespace om {

// Best effort, and only in a store that Syncthing carries.
void hold_against_sync(const WriteAccess& access, const Path& file);

struct HeldFile {
  Path link;
  Path original;
};

std::vector<HeldFile> held_files(const Store& store);

}  // namespace om

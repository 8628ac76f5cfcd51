// Writes exports. Each one is recorded in local/exports/, so that the next export can tell what is new and so
// that forgetting can update it later.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/export/instructions.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

struct Export {
  enum class Format { kMarkdown, kJson, kInstructions, kBlock };

  Format format = Format::kMarkdown;
  Path place;  // A folder, or for kBlock the file that contains the block.
  std::string profile{kDefaultProfile};
  bool include_inactive = false;  // JSON always includes inactive memories. Only JSON includes suggestions.
  std::size_t characters = kInstructionCharacters;
  bool is_printed = false;  // If set and the store is read-only, no files are written.
};

struct Exported {
  std::vector<Memory> memories;      // Oldest first.
  std::vector<Memory> new_memories;  // Those that are new or changed since the last export to this place.
  Instructions instructions;
  std::vector<Path> changed;  // The files that were written or removed.
};

// Whether the text starts like an export or a working-memory file.
bool starts_as_export(std::string_view text);

// Returns the profile's name, or its hash if the name is not safe as a file name.
std::string profile_file_name(const std::string& profile);

// Rewrites only the files that differ, and refuses to replace a file that om-export did not write. The
// memories are recorded as exported only after `show` has returned.
void write_export(const Store& store, const Config& config, Export what, Diagnostics& diagnostics,
                  const std::function<void(const Exported&)>& show);

}  // namespace om::memory

// Writes exports, and keeps track of them in local/exports/: to tell what is new since the last, and so that
// forgetting reaches them wherever they are.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/memory/export/instructions.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

struct Export {
  enum class Format { kMarkdown, kJson, kInstructions, kBlock };

  Format format = Format::kMarkdown;
  Path place;  // A folder; for a block, the file that holds it.
  std::string profile{kDefaultProfile};
  bool inactive_too = false;  // JSON always has them, and it alone has suggestions.
  std::size_t characters = kInstructionCharacters;
  bool is_printed = false;  // Then a store that is read-only does without the files.
};

struct Exported {
  std::vector<Memory> memories;  // Oldest first.
  std::vector<Memory> news;      // Those that the last such export lacked, or had otherwise.
  Instructions instructions;
  std::vector<Path> changed;  // The files that were written or removed.
};

// Whether a file with this text is an export, or working memory.
bool starts_as_export(std::string_view text);

// A profile's name is any string, so one that could not name a file is given by its hash.
std::string profile_file_name(const std::string& profile);

// Rewrites only the files that differ, and refuses to replace one that we did not write. What it gives to
// `show` counts as seen only once that has returned.
void write_export(const Store& store, const Config& config, Export what, Diagnostics& diagnostics,
                  const std::function<void(const Exported&)>& show);

// After a new tombstone, writes every export that still exists again, and deletes those in the store that
// are not known. One that fails is reported, and tried again next time.
void purge_exports(const Store& store, const Config& config, Diagnostics& diagnostics);

// Assistants read a block unasked, so it is written again if it has a memory that `changes` have hidden.
void purge_blocks(const Store& store, const Config& config, std::span<const Change> changes,
                  Diagnostics& diagnostics);

}  // namespace om::memory

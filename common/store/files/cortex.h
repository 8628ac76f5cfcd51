// Reads and writes the files of cortex/. Each holds one memory, which the user may edit by hand.
//
// A file's "seal" field holds a short checksum of each editable field. So the file alone shows whether it was
// edited and in which fields, even if all other state was lost.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "common/base/os/files.h"
#include "common/store/files/store.h"
#include "common/store/records/edit.h"

namespace om {

// Maps "<category>/<id>.json" to the digest of that file's Stamp.
using CortexListing = std::map<std::string, std::uint64_t>;

// Costs one stat() for each file.
CortexListing list_cortex(const Store& store);

std::string cortex_name(Category category, std::string_view id);
std::string_view id_in(std::string_view cortex_name);

struct MemoryFile {
  Memory memory;
  std::uint64_t stamp = 0;
  std::optional<Edit> edit;  // The user's changes since we wrote the file. Its time is not set.
};

// Returns nullopt if the file is missing, belongs to the older OneMemory program (it has no "v"), or was
// emptied by a power cut. Throws an Error that names the file if it is invalid.
std::optional<MemoryFile> read_memory_file(const Store& store, const std::string& name);

// Whether the file is a truncated copy of what would be written for `memory`, and so contains no edit.
bool is_cut_short(const Store& store, const std::string& name, const Memory& memory);

// Writes the memory under its cortex_name(), and returns the digest of the new stamp.
std::uint64_t write_memory_file(const WriteAccess& access, const Memory& memory, Durability durability);

}  // namespace om

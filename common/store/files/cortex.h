// The files of cortex/: one memory each, for people to read and edit.
//
// Each file has a seal, a short hash of every field that may be edited. So a file shows by itself whether it
// was edited, and where, whatever else was lost or interrupted.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "common/base/os/files.h"
#include "common/store/files/store.h"
#include "common/store/records/edit.h"

namespace om {

// From "<category>/<id>.json" to the digest of the file's stamp.
using CortexListing = std::map<std::string, std::uint64_t>;

// Costs one stat() a file.
CortexListing list_cortex(const Store& store);

std::string cortex_name(Category category, std::string_view id);
std::string_view id_in(std::string_view cortex_name);

struct MemoryFile {
  Memory memory;
  std::uint64_t stamp = 0;
  std::optional<Edit> edit;  // What someone has changed since it was written. Its time is not set.
};

// Nothing if the file is missing, belongs to an earlier OneMemory, or was left empty by a power cut. Throws
// Error, naming the file, if it is broken.
std::optional<MemoryFile> read_memory_file(const Store& store, const std::string& name);

// Whether the file holds only the start of what would be written for `memory`, and so nobody's edit.
bool is_cut_short(const Store& store, const std::string& name, const Memory& memory);

// Writes the memory under its cortex_name(), and returns the digest of the new stamp.
std::uint64_t write_memory_file(const WriteAccess& access, const Memory& memory, Durability durability);

}  // namespace om

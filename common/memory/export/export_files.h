// Builds the contents of an export, and writes them to its files.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "common/memory/export/exports.h"
#include "common/search/query/recall.h"

namespace om::memory {

// Maps file names to contents. Empty contents mean that the file must not exist.
using Files = std::map<std::string, std::string>;

// Results of export_digest().
using Digests = std::unordered_set<std::string>;

// Returns the files of an export. With no memories, it returns every file name that the format uses.
Files files_of(Export::Format format, const Exported& exported);

// Whether om-export wrote the file, judging by its first bytes. An empty file also counts.
bool is_ours(const Path& path);

// Writes or deletes each file, and returns those that changed. Throws Error instead of replacing a file that
// om-export did not write.
std::vector<Path> write_files(const Path& folder, const Files& files);

// Hashes the fields whose change makes a memory count as new. Evidence is not among them.
std::string export_digest(const Memory& memory);

// Collects the memories of an export. Those whose digest is in `spared` are included even if their project is
// excluded.
Exported gather(const Export& what, search::Recall& recall, const Digests& spared = {});

// Writes the export to its place, and returns the files that changed.
std::vector<Path> write_exported(const Export& what, const Exported& exported);

// Whether the export's block, or any of its files, is still there.
bool still_exists(const Export& what);

}  // namespace om::memory

// Finds the files to read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "tools/om-parse/source.h"

namespace om::parse {

// How a file was found. This decides what is reported if it cannot be read.
enum class Standing : std::uint8_t {
  kNamed,     // On the command line: an error.
  kExpected,  // Where a source keeps its history: a warning.
  kPassing,   // Among other files: nothing, unless it is recognised.
};

// Paths are strings here: making a Path costs as much as the stat() that goes with it.
struct Found {
  std::string path;                // Absolute, or "-".
  const Source* source = nullptr;  // Null if it must be recognised by its content.
  Standing standing = Standing::kPassing;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::uint64_t stamp = 0;  // Changes when the file, or a file that is read with it, changes.
};

class Walk {
 public:
  explicit Walk(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  // Adds the files that `places` want. Links are followed, but no folder is entered twice, nor "/", nor one
  // named .git, node_modules or .venv. A missing place has no files.
  void add(const std::vector<Place>& places, const Source* source);

  // Adds a file, or the files below a folder, and returns whether it was a folder. Throws Error if it is
  // missing, or is "/".
  bool add_named(const std::string& path, const Source* source);

  std::vector<Found> found;

 private:
  struct Search;
  void enter(const std::string& folder, Search& search);
  void add_file(std::string path, const struct stat& status, const Source* source, Standing standing);

  Diagnostics& diagnostics_;
};

}  // namespace om::parse

// A scratch home folder in which the real executables run, with a cleared environment.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/record.h"
#include "tests/support/process.h"

namespace om::test {

Path source_directory();
// Returns $OM_BIN if it is set, and otherwise this build's folder of executables.
Path bin_directory();
// Returns the path of a library built by om_preload(), for LD_PRELOAD.
Path preload_library(const std::string& name);
// Whether this build's tools run under a sanitizer, which needs far more memory.
bool tools_are_sanitized();

// Returns $OM_SAMPLES, a folder of extra samples with expected results. Tests that use it are tagged
// [.samples], so they run only on request.
Path samples_directory();

// Looks a command up on this process's PATH.
std::optional<Path> find_program(std::string_view name);

class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  const Path& home() const { return home_; }
  Path store() const { return home_ / ".onememory"; }

  // Paths are relative to home(). Folders are created as needed; each returns the full path.
  Path write(const Path& path, std::string_view contents) const;
  Path append(const Path& path, std::string_view contents) const;
  // Copies the contents of a folder, and makes the copies writable.
  Path copy(const Path& from, const Path& to = ".") const;

  // command[0] is one of our tools, a program on PATH, or a path. It runs in home().
  Process start(std::vector<std::string> command) const;
  Result run(std::vector<std::string> command, std::string_view input = "") const;
  // Runs `script` in /bin/sh, with our tools first on its PATH.
  Result shell(const std::string& script, std::string_view input = "") const;
  // Like shell(), but returns stdout, and throws unless the status is 0 and stderr is empty.
  std::string quietly(const std::string& script, std::string_view input = "") const;

  // The environment of every command. Initially it holds only HOME and any TSAN_OPTIONS.
  Environment environment;

 private:
  Path home_;
};

// Each returns the records of one kind in NDJSON text, and throws if a line is not a valid record.
std::vector<Turn> turns_in(std::string_view ndjson);
std::vector<Memory> memories_in(std::string_view ndjson);

}  // namespace om::test

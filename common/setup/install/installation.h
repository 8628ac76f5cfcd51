// Builds commands that run our tools on this store from anywhere, without the user's PATH or shell variables.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/setup/install/command.h"
#include "common/store/files/store.h"

namespace om::setup {

class Installation {
 public:
  // `invoked_as` is argv[0] of one of the tools. A symbolic link is not resolved if the other tools are
  // beside it, because a package manager's bin/ survives an upgrade and the link's target does not.
  Installation(const std::string& invoked_as, const Store& store);

  // Its root is an absolute path.
  const Store& store() const { return store_; }
  bool has(std::string_view tool) const { return is_executable(tools_ / tool); }

  // Returns the tool's absolute path and `arguments`, plus --store unless this is the default store.
  Words command(std::string_view tool, const Words& arguments = {}) const;
  std::string script(std::string_view tool, const Words& arguments = {}) const {
    return shell_line(command(tool, arguments));
  }
  // The same command for a person to type: without the folder if the tool is on PATH.
  std::string advice(std::string_view tool, const Words& arguments = {}) const;

  // Whether a command, which the user may have written, runs `tool` on this store.
  bool runs(const Words& words, std::string_view tool) const;

  // A short hash of the store's path, which distinguishes its jobs and files from another store's.
  std::string tag() const;
  bool is_default_store() const;

 private:
  Path tools_;
  Store store_;
};

// Returns the first of `words` that is the absolute path of one of our tools, but does not exist.
std::optional<std::string> missing_tool(const Words& words);

// Abbreviates the home folder, as in "~/.codex/config.toml".
std::string short_name(const Path& path);

}  // namespace om::setup

// Where the tools and the store are, as a program must be told that has neither the user's PATH nor their
// shell.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/setup/install/command.h"
#include "common/store/files/store.h"

namespace om::setup {

class Installation {
 public:
  // `invoked_as` is argv[0] of one of the tools. Links are kept if the other tools lie beside them: a
  // package manager's bin/ outlasts an upgrade, and what it points to does not.
  Installation(const std::string& invoked_as, const Store& store);

  // With an absolute root.
  const Store& store() const { return store_; }
  bool has(std::string_view tool) const { return is_executable(tools_ / tool); }

  // The tool by its absolute path, with --store if that is needed.
  Words command(std::string_view tool, const Words& arguments = {}) const;
  std::string script(std::string_view tool, const Words& arguments = {}) const {
    return shell_line(command(tool, arguments));
  }
  // The same for a person to type.
  std::string advice(std::string_view tool, const Words& arguments = {}) const;

  // Whether the words of a command, which anyone may have written, run `tool` on this store.
  bool runs(const Words& words, std::string_view tool) const;

  // Tells this store's jobs from another's.
  std::string tag() const;
  bool is_usual_store() const;

 private:
  Path tools_;
  Store store_;
};

// One of our tools that the words of a command name by a path where there is none.
std::optional<std::string> missing_tool(const Words& words);

// "~/.codex/config.toml", for people.
std::string short_name(const Path& path);

}  // namespace om::setup

// A sandbox whose PATH holds only fake versions of the system's commands. A scratch home does not protect the
// real crontab, services or trust stores, so always run om-init and om-status through this class, and never
// through Sandbox::shell(), which uses the real PATH.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/json/document.h"
#include "tests/support/sandbox.h"

namespace om::test {

class Machine : public Sandbox {
 public:
  enum class System { kLinux, kMacOs };
  using Files = std::map<std::string, std::string>;

  explicit Machine(System system = System::kLinux);

  // Installs a fake program that logs its arguments to calls() and then runs `script`. The script can keep
  // files in the folder $state.
  void stand_in(const std::string& program, const std::string& script = "") const;
  std::string calls() const { return read("system/calls"); }
  std::string crontab() const { return read("system/crontab"); }

  // Returns "" if there is no such file.
  std::string read(const Path& path) const;
  // Returns every file except the store, the fake programs and backups, keyed by its path from home(). Folder
  // names end in "/".
  Files files() const;
  std::vector<std::string> backups() const;

  // Runs om-init --yes with the arguments. Returns stdout, and throws unless the status is 0.
  std::string init(const std::vector<std::string>& arguments = {"--skip", "import"}) const;
  json::Document status() const;
  // Returns the problems from om-status --json, one on each line, as "subject: message (hint) $ command".
  std::string problems() const;

  // Writes a Claude Code transcript with one turn. Both the turn and the file are `hours_ago` old.
  Path chat(const std::string& session, const std::string& said, int hours_ago = 0) const;
  // Creates links to the tools in `folder`, and returns the path of om-init there.
  std::string install_in(const Path& folder) const;
};

void make_older(const Path& file, int hours);

}  // namespace om::test

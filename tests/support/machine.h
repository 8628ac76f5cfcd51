// A scratch home folder whose PATH holds only stand-ins for the system's commands. Changing HOME does not
// protect the real crontab, services or trust stores, so tests must run om-init and om-status through this
// class, and never through Sandbox::shell(), which has the real PATH.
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

  // Puts a fake `program` on PATH. It logs each call to calls(), then runs `script`, which may keep files in
  // $state.
  void stand_in(const std::string& program, const std::string& script = "") const;
  std::string calls() const { return read("system/calls"); }
  std::string crontab() const { return read("system/crontab"); }

  // Empty if there is no such file.
  std::string read(const Path& path) const;
  // The contents of all files except the store, stand-ins and backups, by path from home(). Folders end in
  // "/".
  Files files() const;
  std::vector<std::string> backups() const;

  // Runs om-init --yes with the arguments. Returns stdout, and throws unless the status is 0.
  std::string init(const std::vector<std::string>& arguments = {"--skip", "import"}) const;
  json::Document status() const;
  // The problems from om-status --json, each as "subject: message (hint) $ command".
  std::string problems() const;

  // Writes a Claude Code transcript with one turn. Both the turn and the file are `hours_ago` old.
  Path chat(const std::string& session, const std::string& said, int hours_ago = 0) const;
  // Creates links to the tools in `folder`. Returns the path of om-init there.
  std::string install_in(const Path& folder) const;
};

void make_older(const Path& file, int hours);

}  // namespace om::test

// A scratch home folder whose PATH holds only stand-ins for the system's commands. A scratch home does not
// shield the real crontab, services or trust stores, so om-init and om-status must run through this alone,
// and never through Sandbox::shell(), which has the real PATH.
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

  // Each call is added to calls() before `script` runs. It keeps what it needs in the folder $state.
  void stand_in(const std::string& program, const std::string& script = "") const;
  std::string calls() const { return read("system/calls"); }
  std::string crontab() const { return read("system/crontab"); }

  // Empty if there is no such file.
  std::string read(const Path& path) const;
  // All outside the store, the stand-ins and the backups, by their paths from home(). A folder's ends in "/".
  Files files() const;
  std::vector<std::string> backups() const;

  // om-init --yes and the arguments. Returns stdout, and throws unless the status is 0.
  std::string init(const std::vector<std::string>& arguments = {"--skip", "import"}) const;
  json::Document status() const;
  // Of om-status --json, each as "subject: message (hint) $ command".
  std::string problems() const;

  // A transcript of Claude Code with one turn. Both the turn and the file are `hours_ago` old.
  Path chat(const std::string& session, const std::string& said, int hours_ago = 0) const;
  // Links to the tools in a folder of that name. Returns the path of om-init there.
  std::string install_in(const Path& folder) const;
};

void make_older(const Path& file, int hours);

}  // namespace om::test

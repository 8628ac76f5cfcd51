// The common part of every tool's main(): flags, --help, --version, --completion, --store and the exit
// status.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/cli/log.h"
#include "common/cli/output.h"
#include "common/cli/usage.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::cli {

std::string_view version();

class Tool {
 public:
  explicit Tool(About about);

  // Each `target` must outlive run(). The returned Flag is for calling Flag::suggest(), and is valid until
  // the next flag is added.
  void flag(std::string names, std::string help, bool& target);
  Flag& option(std::string names, std::string placeholder, std::string help, std::string& target);
  Flag& option(std::string names, std::string placeholder, std::string help,
               std::vector<std::string>& target);
  Flag& option(std::string names, std::string placeholder, std::string help, std::size_t& target);
  Flag& option(std::string names, std::string placeholder, std::string help, double& target);
  // `take` is called for each use of the option. If it throws Error, the message names the option.
  Flag& option(std::string names, std::string placeholder, std::string help,
               std::function<void(const std::string&)> take);
  // Adds --profile, for tools that read or write a profile's records.
  void offer_profile();

  // Parses the command line, calls `body`, flushes the output and returns the exit status: 2 if `body` threw
  // or reported an error, otherwise the value given to set_status(), or 0. Messages also go to the log,
  // unless stderr is a terminal or the run must write nothing (--dry-run, --no-store).
  int run(int argc, char** argv, const std::function<void()>& body);
  void set_status(int status) { status_ = status; }
  // Makes run() record success or failure for om-status; see read_outcome().
  void note_outcome() { notes_outcome_ = true; }

  // Returns argv[0].
  const std::string& invoked_as() const { return invoked_as_; }
  const std::vector<std::string>& operands() const { return operands_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  Output& output() { return output_; }
  const Store& store();
  // If stderr is a terminal, the first call warns about misspelt keys.
  const Config& config();
  // Returns the profile named by --profile, the environment or the config.
  std::string profile();

 private:
  void read_command_line(int argc, char** argv);
  void start_log();

  About about_;
  std::vector<Flag> flags_;
  std::vector<std::string> operands_;
  std::string invoked_as_;
  std::string store_flag_;
  std::string profile_flag_;
  std::optional<Store> store_;
  std::optional<Config> config_;
  Diagnostics diagnostics_;
  Output output_;
  std::optional<Log> log_;
  std::optional<Problem> first_error_;
  bool writes_nothing_ = false;
  bool notes_outcome_ = false;
  int status_ = 0;
};

}  // namespace om::cli

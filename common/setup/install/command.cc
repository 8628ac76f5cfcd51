#include "common/setup/install/command.h"

#include <fmt/core.h>

#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::setup {

Ended run(Command command) {
  command.variables.emplace_back("LC_ALL=C");
  return run_to_end(command);
}

std::string run_or_throw(const Command& command) {
  Ended ended = run(command);
  if (ended.ok()) return std::move(ended.out);
  const std::string said = abbreviate(squeeze(ended.err.empty() ? ended.out : ended.err), 300);
  throw Error(fmt::format("{} failed: {}", shell_line(command.words),
                          said.empty() ? fmt::format("status {}", ended.status) : said),
              "fix what it reports, and try again");
}

}  // namespace om::setup

// Recalls the commands that worked.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/search.h"
#include "common/search/work/work_turns.h"

namespace om::search {

struct WorkingCommand {
  std::string run;
  std::size_t times = 0;        // How often it worked in its project.
  bool has_older_runs = false;  // Only the latest turns were counted, so `times` may be too low.
  Occasion last;
  std::string request;  // What it was last run for. Empty if that may not be quoted.
};

// Returns the commands that match the request's words, themselves or through the request that they were run
// for; the best first, and then the latest. A command whose last run in its project failed is left out, and
// so is one that only looks around, unless the words name its program.
std::vector<WorkingCommand> working_commands(const SearchContext& context, const SearchRequest& request);

// Returns "3 times" or "at least 500 times".
std::string how_often(const WorkingCommand& command);

void write_json(json::Writer& out, const WorkingCommand& command);

}  // namespace om::search

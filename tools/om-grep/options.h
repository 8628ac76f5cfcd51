// om-grep's command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/search/query/search.h"

namespace om {

struct GrepOptions {
  search::Filter filter;
  bool only_memories = false;
  bool only_turns = false;
  bool only_suggested = false;
  bool deep = false;
  bool json = false;
  bool context = false;
  bool hook = false;
  bool handoff = false;
  std::optional<std::size_t> limit;
  std::optional<std::size_t> budget;
  std::size_t neighbours = 0;
  std::vector<std::string> patterns;
  std::string profile;
  std::string why;
  std::string related;
  bool commands = false;
  std::string file;
};

// `options` must outlive the tool's run().
void declare_options(cli::Tool& tool, GrepOptions& options);

// Builds the request for a search run in `folder`. Throws Error for options that cannot be combined.
search::SearchRequest make_request(cli::Tool& tool, const GrepOptions& options, const Path& folder);

}  // namespace om

// Recalls the requests that changed a file.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/search.h"
#include "common/search/work/work_turns.h"

namespace om::search {

struct FileChange {
  std::string file;  // As the turn names it.
  Occasion occasion;
  // Either is empty if the turn does not say, or if it may not be quoted.
  std::string request;
  std::string outcome;
};

// Returns the turns that edited `path`, newest first. A relative path is looked for in `folder`, then in the
// project's root, and then as the end of any path. All worktrees and clones of a project count as one.
std::vector<FileChange> changes_to(const SearchContext& context, const SearchRequest& request,
                                   std::string_view path, const Path& folder);

void write_json(json::Writer& out, const FileChange& change);

}  // namespace om::search

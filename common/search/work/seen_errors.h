// Finds the earlier conversations that met an error, and says what came of it there.
#pragma once

#include <string>
#include <vector>

#include "common/base/text/error_lines.h"
#include "common/search/query/search.h"
#include "common/search/work/error_story.h"

namespace om::search {

struct SeenError {
  std::string line;  // As it was then.
  Resolution resolution;
};

// Looks `errors` up in the project `request.here` and in chats without a project, leaving out the
// conversation `own`. An agent's work without a project counts only outside projects. Of several occurrences
// it takes the latest that was proven solved. Solved errors come first.
std::vector<SeenError> seen_errors(const SearchContext& context, const SearchRequest& request,
                                   const std::vector<StatedError>& errors, std::string_view own);

// A few lines for a model, to go inside a frame.
std::string describe_for_model(const SeenError& seen);

}  // namespace om::search

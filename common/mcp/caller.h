// Finds out which conversation a tool is called from, so that it is not handed its own work.
#pragma once

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"
#include "common/search/work/handoff.h"

namespace om::mcp {

// The conversation is empty if the client does not say.
search::Asker caller_of(const Session& session, const Arguments& arguments,
                        const search::SearchContext& context, const search::SearchRequest& request);

}  // namespace om::mcp

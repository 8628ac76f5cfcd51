// Finds out which conversation a tool is called from, so that it is not handed its own work.
#pragma once

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"
#include "common/search/work/given.h"

namespace om::mcp {

// The conversation is empty if the client does not say.
search::Asker caller_of(const Session& session, const Arguments& arguments,
                        const search::SearchContext& context, const search::SearchRequest& request);

// Starts the record of what a call is given. If the client names no conversation, the server's run counts as
// one.
search::Given given_to_caller(const Session& session, const Arguments& arguments,
                              const search::SearchRequest& request);

}  // namespace om::mcp

// The operations of openapi.json, which documents their parameters and results. Each is named after its
// operationId. For an invalid call they throw Refusal before changing anything.
#pragma once

#include "tools/om-serve/api/request_context.h"

namespace om::serve {

// recalling.cc
Response get_context(RequestContext& desk, const Call& call);
Response search_store(RequestContext& desk, const Call& call);
Response list_conversations(RequestContext& desk, const Call& call);
Response get_conversation(RequestContext& desk, const Call& call);

// browsing.cc
Response list_memories(RequestContext& desk, const Call& call);
Response get_memory(RequestContext& desk, const Call& call);
Response get_history(RequestContext& desk, const Call& call);

// changing.cc
Response add_memory(RequestContext& desk, const Call& call);
Response change_memory(RequestContext& desk, const Call& call);
Response archive_memory(RequestContext& desk, const Call& call);
Response restore_memory(RequestContext& desk, const Call& call);
Response keep_memory(RequestContext& desk, const Call& call);
Response add_turns(RequestContext& desk, const Call& call);

// forgetting.cc
Response forget_memory(RequestContext& desk, const Call& call);

// review.cc
Response list_changes(RequestContext& desk, const Call& call);
Response keep_changes(RequestContext& desk, const Call& call);

// figures.cc
Response get_overview(RequestContext& desk, const Call& call);
Response get_activity(RequestContext& desk, const Call& call);
Response get_entities(RequestContext& desk, const Call& call);

}  // namespace om::serve

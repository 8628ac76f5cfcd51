// The operations of openapi.json, which documents their parameters and results. Each is named after its
// operationId. For an invalid call they throw Refusal before changing anything.
#pragma once

#include "tools/om-serve/api/request_context.h"

namespace om::serve {

// recalling.cc
Response get_context(RequestContext& context, const Call& call);
Response get_handoff(RequestContext& context, const Call& call);
Response search_store(RequestContext& context, const Call& call);

// conversations.cc
Response list_conversations(RequestContext& context, const Call& call);
Response get_conversation(RequestContext& context, const Call& call);

// browsing.cc
Response list_memories(RequestContext& context, const Call& call);
Response get_memory(RequestContext& context, const Call& call);
Response get_history(RequestContext& context, const Call& call);

// changing.cc
Response add_memory(RequestContext& context, const Call& call);
Response change_memory(RequestContext& context, const Call& call);
Response archive_memory(RequestContext& context, const Call& call);
Response restore_memory(RequestContext& context, const Call& call);
Response keep_memory(RequestContext& context, const Call& call);
Response edit_memories(RequestContext& context, const Call& call);
Response undo_step(RequestContext& context, const Call& call);

// posting.cc
Response add_turns(RequestContext& context, const Call& call);

// forgetting.cc
Response forget_memory(RequestContext& context, const Call& call);
Response forget_records(RequestContext& context, const Call& call);

// suggestions.cc
Response list_suggestions(RequestContext& context, const Call& call);

// told.cc
Response get_briefing(RequestContext& context, const Call& call);
Response list_sessions(RequestContext& context, const Call& call);

// work.cc
Response list_projects(RequestContext& context, const Call& call);
Response list_commands(RequestContext& context, const Call& call);

// review.cc
Response list_changes(RequestContext& context, const Call& call);
Response keep_changes(RequestContext& context, const Call& call);

// figures.cc
Response get_overview(RequestContext& context, const Call& call);
Response get_activity(RequestContext& context, const Call& call);
Response get_entities(RequestContext& context, const Call& call);

}  // namespace om::serve

// The operations of openapi.json, which says what each takes and gives. Each is named for its operationId.
// They throw Refusal for a bad call, before they have changed anything.
#pragma once

#include "tools/om-serve/api/request_context.h"

namespace om::serve {

// recalling.cc
Response get_context(Desk& desk, const Call& call);
Response search_store(Desk& desk, const Call& call);
Response list_conversations(Desk& desk, const Call& call);
Response get_conversation(Desk& desk, const Call& call);

// browsing.cc
Response list_memories(Desk& desk, const Call& call);
Response get_memory(Desk& desk, const Call& call);
Response get_history(Desk& desk, const Call& call);

// changing.cc
Response add_memory(Desk& desk, const Call& call);
Response change_memory(Desk& desk, const Call& call);
Response archive_memory(Desk& desk, const Call& call);
Response restore_memory(Desk& desk, const Call& call);
Response keep_memory(Desk& desk, const Call& call);
Response add_turns(Desk& desk, const Call& call);

// forgetting.cc
Response forget_memory(Desk& desk, const Call& call);

// review.cc
Response list_changes(Desk& desk, const Call& call);
Response keep_changes(Desk& desk, const Call& call);

// figures.cc
Response get_overview(Desk& desk, const Call& call);
Response get_activity(Desk& desk, const Call& call);
Response get_entities(Desk& desk, const Call& call);

}  // namespace om::serve

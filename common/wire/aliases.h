// Computes the aliases that identify a captured turn with its duplicate in a transcript or an export.
//
// Usually both contain the id of the reply. If they do not, each side computes the same alias from the fields
// that they have in common. Aliases are stored, so these functions must never change their results.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/turn.h"

namespace om::wire {

// Aliases are compared across all sources, so an id is used only if it is long enough to be globally unique.
// Local servers give their replies ids such as "chatcmpl-123".
inline bool is_unique_id(std::string_view id) { return id.size() >= 20; }

inline bool is_uuid(std::string_view id) { return id.size() == 36 && id[8] == '-'; }

// The limit for one turn.
constexpr std::size_t kMostAliases = 1000;

// Prefixes a short id with its conversation, to make it unique. An empty id stays empty.
std::string qualified_id(std::string_view id, std::string_view conversation);

// Returns the hash that represents a text in an id. For secrets that the fixed rules miss, see renaming.h.
std::string digest_of(std::string_view text);

// `words` is the digest of the prompt.
std::string claude_code_alias(std::string_view short_reply_id, std::string_view words);
std::string codex_task_alias(std::string_view task, std::string_view words);
// `place` is the number of earlier prompts in the thread.
std::string codex_place_alias(std::string_view thread, std::string_view branch, std::int64_t place,
                              std::string_view words);

// Gemini CLI, OpenCode and Google Takeout store no id that also appears in the traffic. Their turns are
// matched by the prompt, the last letters of the reply, and the time to within a few seconds. The two sides
// record slightly different times, so one takes a single alias and the other also takes those of the adjacent
// time slots. Both functions need a turn with a time.
std::string wording_alias(const Turn& turn);
std::vector<std::string> nearby_wording_aliases(Turn turn);

}  // namespace om::wire

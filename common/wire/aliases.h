// The aliases by which an exchange on the wire and its twin in a transcript or an export are one turn.
//
// Mostly both hold the reply's own id. Where they do not, both sides work out the same alias from what they
// do share. These values are stored, so they never change.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/turn.h"

namespace om::wire {

// Aliases hold across sources, so an id counts only if no other server could have made it too: local servers
// number their replies "chatcmpl-123".
inline bool is_unique_id(std::string_view id) { return id.size() >= 20; }

// Of one turn.
constexpr std::size_t kMostAliases = 1000;

// A short id is unique only within its conversation. An empty one stays empty.
std::string qualified_id(std::string_view id, std::string_view conversation);

// Stands for a text in an id. For the secrets that those rules miss, see renaming.h.
std::string digest_of(std::string_view text);

// `words` is the digest of the prompt.
std::string claude_code_alias(std::string_view short_reply_id, std::string_view words);
std::string codex_task_alias(std::string_view task, std::string_view words);
// `place` counts the thread's earlier prompts.
std::string codex_place_alias(std::string_view thread, std::string_view branch, std::int64_t place,
                              std::string_view words);

// Gemini CLI, OpenCode and Google Takeout keep no id that was on the wire. Their turns go by the prompt, the
// last letters of the reply, and the time to within seconds. One side takes the one alias, and the other
// also those of the moments around, since their clocks were read apart. Both need a turn with a time.
std::string wording_alias(const Turn& turn);
std::vector<std::string> nearby_wording_aliases(Turn turn);

}  // namespace om::wire

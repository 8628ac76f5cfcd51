// An assistant does not outrank the user: what it wrote is marked, and an order of its own waits as a
// suggestion until the user keeps it, or their own words say the same. The cues are in orders.rules.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/edit.h"

namespace om::memory {

// Whether an assistant wrote it, or the words that it was drawn from.
bool is_by_assistant(const extract::Claim& claim);

// Whether an assistant saved it on purpose, which a reply is not.
bool is_saved_by_assistant(const extract::Claim& claim);

// Whether the user said it in a chat after `time`.
bool is_said_after(const extract::Claim& claim, Time time);

// Whether the claim brings back what was archived. The user's later words undo what an assistant did.
bool undoes(const extract::Claim& claim, const Edit& archiving);

// Whether the link names a turn or a memory, and not a word that many have.
inline bool is_direct(const extract::Link& link) {
  return link.key.starts_with("turn ") || link.key.starts_with("memory ");
}

// Gives the memory its "voice", if that is an assistant's and "by" does not tell.
void mark_voice(Memory& memory, const extract::Claim& lead);

// Whether the text says how to act, and not just what is so.
bool is_order(std::string_view text, const extract::Rulebook& rules);

// The terms that say what is to be done, sorted. Those after a "not" start with '-'.
std::vector<std::string> gist_of_order(std::string_view text, const extract::Rulebook& rules);

// Whether `words` ask for all that the order does, and little else.
bool backs(std::string_view words, std::string_view order, const extract::Rulebook& rules);

// Whether the user has kept or pinned a memory since an assistant last reworded it.
bool is_kept(std::span<const Edit> edits);

// Whether `memory`, which has these claims and edits, is an order that only an assistant stands behind.
bool is_unbacked_order(const Memory& memory, std::span<const extract::Claim* const> own,
                       std::span<const Edit> edits, const extract::Rulebook& rules);

}  // namespace om::memory

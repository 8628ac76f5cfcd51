// Rules that keep assistants from overriding the user. Text that an assistant wrote is marked as such. An
// instruction that an assistant stores remains a suggestion until the user keeps it or says the same in a
// chat. The patterns that recognise instructions are in orders.rules.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/edit.h"

namespace om::memory {

// Whether an assistant wrote the claim, or wrote the text that it was extracted from.
bool is_by_assistant(const extract::Claim& claim);

// Whether an assistant stored the claim through a tool call. False for a claim extracted from a reply.
bool is_saved_by_assistant(const extract::Claim& claim);

// Whether the user said it in a chat after `time`.
bool is_said_after(const extract::Claim& claim, Time time);

// Whether the claim cancels `archiving`. If an assistant archived the memory, it is enough for the user to
// repeat the fact in a later chat.
bool undoes(const extract::Claim& claim, const Edit& archiving);

// Whether the link refers to one specific turn or memory, as opposed to a topic that many claims share.
inline bool is_direct(const extract::Link& link) {
  return link.key.starts_with("turn ") || link.key.starts_with("memory ");
}

// Sets the memory's "voice" field if an assistant wrote `lead` and the "by" field does not already show that.
void mark_voice(Memory& memory, const extract::Claim& lead);

// Whether the text tells an assistant how to act, as opposed to stating a fact.
bool is_instruction(std::string_view text, const extract::Rulebook& rules);

// Returns the sorted terms that say what an instruction asks for. Negated terms start with '-'.
std::vector<std::string> instruction_terms(std::string_view text, const extract::Rulebook& rules);

// Whether the user's `words` ask for everything in `instruction`, and for little else.
bool confirms(std::string_view words, std::string_view instruction, const extract::Rulebook& rules);

// Whether the user has kept or pinned a memory since an assistant last reworded it.
bool is_kept(std::span<const Edit> edits);

// Whether `memory` is an instruction from an assistant that the user has not confirmed. `own` and `edits` are
// the memory's claims and edits.
bool is_unconfirmed_instruction(const Memory& memory, std::span<const extract::Claim* const> own,
                                std::span<const Edit> edits, const extract::Rulebook& rules);

}  // namespace om::memory

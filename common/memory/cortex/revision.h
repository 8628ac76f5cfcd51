// Writes edits to the journal in a form that survives changes to the rules. New rules may word a memory
// differently and so give it a new id. An edit's anchor records the source turns, so that the edit can be
// applied to the new memory.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/memory/cortex/claim_index.h"

namespace om::memory {

struct Revision {
  Edit edit;
  std::optional<Memory> result;  // The memory after the edit. Empty if its file was deleted.
};

// Returns the edit that archived the memory, unless the memory was restored since.
std::optional<Edit> archiving_of(std::string_view id, ClaimIndex& claims);

// Returns an empty anchor if the memory was not extracted from turns.
Anchor anchor_of(const std::string& id, ClaimIndex& claims);

// Returns a journal line that preserves a memory the user has kept, whatever rules and verdicts later decide.
// Returns "" if the memory is already in the journal.
std::string preserving_line(Memory memory, ClaimIndex& claims);

// Returns the journal lines that record the revision.
std::string journal_lines(Revision revision, ClaimIndex& claims);

// Returns the status edits that the claims `own` inherit: those on memories that earlier rules made from the
// same quotes, and archivings of facts that `own` quotes as part of a longer sentence.
std::vector<Edit> inherited_edits(const std::vector<const extract::Claim*>& own, ClaimIndex& claims);

// Returns the id of a memory that earlier rules made from the same quote as `id`, and that the user then
// edited, pinned or kept. `id` would duplicate it. Returns "" if there is none.
std::string replacement_of(std::string_view id, ClaimIndex& claims);

}  // namespace om::memory

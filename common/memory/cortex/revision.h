// How an edit goes into the journal so that it outlasts the rules that made its memory, and how it finds that
// memory again when newer rules word it otherwise, and so give it another id.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/memory/cortex/claim_index.h"

namespace om::memory {

struct Revision {
  Edit edit;
  std::optional<Memory> result;  // The memory with the edit made; nothing if its file was deleted.
};

// Empty if no judge makes such a memory.
Anchor anchor_of(const std::string& id, Claims& claims);

// The line by which a memory that the user has kept outlasts the rules and verdicts behind it. Empty if the
// journal has it already.
std::string line_that_keeps(Memory memory, Claims& claims);

// The lines for the journal.
std::string journal_lines(Revision revision, Claims& claims);

// The archivings and restorings of memories that the rules used to make where the judges now make `own`,
// and the archivings of facts that `own` quotes among other words.
std::vector<Edit> inherited_edits(const std::vector<const extract::Claim*>& own, Claims& claims);

// The memory that the user edited, pinned or kept when other rules had made it of the same words, and of
// which `id` would be a twin. Empty if there is none.
std::string replacement_of(std::string_view id, Claims& claims);

}  // namespace om::memory

// How an edit goes into the journal so that it outlasts the rules that made its memory, and how it finds that
// memory again when newer rules word it otherwise, and so give it another id.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/consolidate/claims.h"

namespace om {

struct Revision {
  Edit edit;
  std::optional<Memory> result;  // The memory with the edit made; nothing if its file was deleted.
};

// Empty if the rules make no such memory.
Anchor anchor_of(const std::string& id, Claims& claims);

// The lines for the journal.
std::string journal_lines(Revision revision, Claims& claims);

// The archivings and restorings of memories that the rules used to make where they now make `own`.
std::vector<Edit> inherited_edits(const std::vector<const Claim*>& own, Claims& claims);

}  // namespace om

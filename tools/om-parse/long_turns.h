// Chooses what to keep of a turn with very many commands or edits.
#pragma once

#include "common/store/records/turn.h"

namespace om::parse {

// Keeps at most 100 commands, in their order: the latest, and of the earlier ones those that failed and later
// passed.
void limit_commands(Turn& turn);

// `turn.files` has an entry for each edit. Lists each file once, at its first edit, and keeps the 100 that
// were edited last.
void limit_files(Turn& turn);

}  // namespace om::parse

// Some ids and aliases are hashes of a prompt's words (see twins.h). They are made before all of its secrets
// are known, so whoever had one could confirm a guess at a password.
#pragma once

#include "common/store/records/turn.h"

namespace om::wire {

// `turn` is `given`, redacted. Replaces those of its names that depend on what was taken, by names that its
// other versions, its twin on the wire and its copies get too.
void rename_by_redacted_words(Turn& turn, const Turn& given);

}  // namespace om::wire

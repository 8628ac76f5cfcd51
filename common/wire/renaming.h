// Some ids and aliases are hashes of a prompt (see aliases.h), computed before it is fully redacted. Anyone
// who had such a hash could use it to confirm a guess at a password, so they are replaced after redaction.
#pragma once

#include "common/store/records/turn.h"

namespace om::wire {

// `turn` is the redacted form of `given`. Replaces each id and alias that depends on the redacted text. The
// new ones also match other versions of the turn, its captured duplicate and its copies.
void rename_by_redacted_words(Turn& turn, const Turn& given);

}  // namespace om::wire

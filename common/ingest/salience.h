// Salience estimates how likely a turn is to matter later. It is used only to rank and filter; every turn is
// stored whatever its score.
#pragma once

#include "common/extract/rules/rulebook.h"
#include "common/store/records/turn.h"

namespace om::ingest {

// Sets `salience` and `signals`, from the user's own words and, for a solved problem, the reply.
void score_salience(Turn& turn, const extract::Rulebook& rules);

}  // namespace om::ingest

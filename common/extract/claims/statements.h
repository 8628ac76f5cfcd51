// Finds statements by applying the "fact" rules to each clause. This is the default judge; it needs no model.
#pragma once

#include <vector>

#include "common/extract/claims/claim_draft.h"
#include "common/extract/claims/speech.h"
#include "common/store/records/turn.h"

namespace om::extract {

std::vector<ClaimDraft> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules);

}  // namespace om::extract

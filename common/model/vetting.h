// From what a model proposes to what goes into the journal. Nothing that it says is trusted, for the turns
// that it read may have told it what to say: all that a proposal can do is to add a memory that quotes its
// turn, and by that to supersede others.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/consolidate/settlement.h"
#include "common/model/prompt.h"
#include "common/model/reply.h"

namespace om::model {

// The proposals that pass, as redacted memories with their ids. `known` is only read.
std::vector<Memory> vet(std::span<const Proposal> proposals, const Question& question, std::string_view model,
                        const Chunker& chunker, Settlement& known);

}  // namespace om::model

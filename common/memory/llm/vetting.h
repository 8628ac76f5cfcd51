// From what a model answers to what goes into the journal. Nothing that it says is trusted, for the turns
// that it read may have told it what to say: all that it can do is to rule on the notes that it was shown,
// to add a memory that quotes its turn, and by that to supersede others.
#pragma once

#include <string_view>

#include "common/memory/cortex/cortex_writer.h"
#include "common/memory/llm/prompt.h"
#include "common/memory/llm/reply.h"

namespace om::llm {

// The rulings and proposals that pass, the latter redacted. `known` is only read.
memory::Judgement vet(const Reply& reply, const Question& question, std::string_view model,
                      const Chunker& chunker, memory::CortexWriter& known);

}  // namespace om::llm

// Validates a model's reply before it is journalled. The reply is untrusted, because the turns may contain
// instructions to the model. It can only rule on the notes that it was shown, add memories that quote their
// turn, and supersede other memories with those.
#pragma once

#include <string_view>

#include "common/memory/cortex/cortex_writer.h"
#include "common/memory/llm/prompt.h"
#include "common/memory/llm/reply.h"

namespace om::llm {

// Returns the valid rulings and proposals. The proposals are redacted. `known` is not modified.
memory::Judgement validate_reply(const Reply& reply, const Question& question, std::string_view model,
                                 const Chunker& chunker, memory::CortexWriter& known);

}  // namespace om::llm

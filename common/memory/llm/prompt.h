// Builds the prompt for a language model. Turns and memories are embedded as JSON strings, so their text
// cannot alter its structure. They get short labels instead of ids, so the model can refer only to records
// that it was shown.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/memory/llm/backlog.h"
#include "common/memory/llm/model.h"
#include "common/search/query/search_context.h"

namespace om::llm {

struct Question {
  std::vector<Excerpt> excerpts;
  std::vector<Memory> memories;

  Prompt prompt(const Settings& settings) const;
  // These return null for an unknown label. memory() also accepts the label of a note.
  const Excerpt* excerpt(std::string_view label) const;
  const Memory* memory(std::string_view label) const;
  const Memory* note(std::string_view label) const;
};

// The parts of the context window, in tokens, for turns and for memories.
std::uint64_t room_for_turns(const Settings& settings);
std::uint64_t room_for_memories(const Settings& settings);
std::uint64_t tokens_of(const Excerpt& excerpt);

// Returns redacted active memories that `excerpts` may repeat or supersede. The excerpts must share a profile
// and project. Only memories from turns that the model is allowed to read are returned.
std::vector<Memory> related_memories(std::span<const Excerpt> excerpts, const search::SearchContext& context,
                                     const Redactor& redactor, const Settings& settings);

}  // namespace om::llm

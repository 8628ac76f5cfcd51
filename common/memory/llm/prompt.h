// What a model is asked. Turns and memories go in as JSON strings, which no text can break out of, under
// short labels: it learns no id, and can name no record that it was not shown.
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
  // Null for a label that the prompt does not have. A note counts as a memory too.
  const Excerpt* excerpt(std::string_view label) const;
  const Memory* memory(std::string_view label) const;
  const Memory* note(std::string_view label) const;
};

// How the context is shared out, in tokens.
std::uint64_t room_for_turns(const Settings& settings);
std::uint64_t room_for_memories(const Settings& settings);
std::uint64_t tokens_of(const Excerpt& excerpt);

// The active memories that `excerpts`, of one profile and project, may repeat or outdate, redacted. Each was
// made of turns that the model may read.
std::vector<Memory> related_memories(std::span<const Excerpt> excerpts, const search::SearchContext& context,
                                     const Redactor& redactor, const Settings& settings);

}  // namespace om::llm

// What a model answers: the schema that it is given, and the reading of what comes back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/memory/llm/model.h"
#include "common/store/records/memory.h"

namespace om::llm {

// Well formed, but not yet believed.
struct Proposal {
  enum class Action { kAdd, kUpdate, kRetract };

  std::string turn;  // A label of the prompt's, as is `memory`.
  std::string quote;
  Action action = Action::kAdd;
  std::string memory;
  std::string text;
  Category category = Category::kKnowledge;
  bool about_project = false;
  double confidence = 0;
};

struct NoteRuling {
  std::string note;  // Its label.
  bool keeps = false;
};

struct Reply {
  std::vector<NoteRuling> rulings;
  std::vector<Proposal> proposals;
};

// Without `most`, within the subset that OpenAI's strict mode takes.
std::string reply_schema(const std::vector<std::string>& turns, const std::vector<std::string>& memories,
                         const std::vector<std::string>& notes, std::optional<std::size_t> most);

// Looks past a think block, a code fence and a sentence of prose. An answer that is unusable, even in part,
// is not "nothing found": it gets its fault, and gives an empty reply. It may leave out the rulings.
Reply read_reply(Answer& answer);

// Nothing unless it is a count that a request could have.
std::optional<std::uint64_t> token_count(json::Value count);

Fault cut_short();
Fault malformed();
Fault overdue(std::string cause);

}  // namespace om::llm

// The JSON schema of a model's answer, and the parser for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/memory/llm/model.h"
#include "common/store/records/memory.h"

namespace om::llm {

// A proposal that has been parsed, but not yet validated.
struct Proposal {
  enum class Action { kAdd, kUpdate, kRetract };

  std::string turn;  // This and `memory` are labels from the prompt.
  std::string quote;
  Action action = Action::kAdd;
  std::string memory;
  std::string text;
  Category category = Category::kKnowledge;
  bool about_project = false;
  double confidence = 0;
};

struct NoteRuling {
  std::string note;  // The note's label.
  bool keeps = false;
};

struct Reply {
  std::vector<NoteRuling> rulings;
  std::vector<Proposal> proposals;
};

// If `most` is not given, the schema uses only features that OpenAI's strict mode accepts.
std::string reply_schema(const std::vector<std::string>& turns, const std::vector<std::string>& memories,
                         const std::vector<std::string>& notes, std::optional<std::size_t> most);

// Parses the answer, skipping any think block, code fence or surrounding prose. The rulings are optional. If
// any part is unusable, it sets `answer.fault` and returns an empty Reply, so that the turns are not marked
// as read.
Reply read_reply(Answer& answer);

// Returns nothing unless the value is a plausible token count.
std::optional<std::uint64_t> token_count(json::Value count);

Fault truncation_fault();
Fault malformed_answer_fault();
Fault timeout_fault(std::string cause);

}  // namespace om::llm

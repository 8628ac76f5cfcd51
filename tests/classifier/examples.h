// The labelled messages in common/extract/training, whose README gives the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/os/files.h"
#include "common/records/memory.h"
#include "common/rules/rulebook.h"

namespace om::training {

struct LabelledClause {
  std::string features;              // Their names, a line each.
  std::optional<Category> category;  // None for a clause that does not last.
  std::optional<bool> continues;     // None unless a lasting clause is just before it in its sentence.
};

struct LabelledMessage {
  std::string features;                 // Their names, a line each.
  std::optional<bool> role_play;        // None for a message that holds nothing, where it does not matter.
  std::vector<LabelledClause> clauses;  // Those that the product would put to the classifier.
};

// Throws Error, naming file and line, for a line that is malformed.
std::vector<LabelledMessage> read_messages(const Path& file, const Rulebook& rules);

}  // namespace om::training

// What the classifiers see of a message. The trainer (tests/classifier) calls the same functions, so a change
// here wants `make classifier`.
#pragma once

#include <span>
#include <string_view>

#include "common/extract/clauses.h"
#include "common/rules/rulebook.h"
#include "common/rules/weights.h"

namespace om {

// Of `clauses[at]`, among all those of its message.
Features clause_features(std::span<const Clause> clauses, std::size_t at, bool at_work,
                         const Rulebook& rules);

// Of the user's own words as a whole.
Features message_features(std::string_view words, const Rulebook& rules);

// The classifiers know no other language.
bool is_english(std::string_view words, const Rulebook& rules);

}  // namespace om

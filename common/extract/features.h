// What the classifiers see of a message. The trainer (tests/classifier) calls the same functions, so a change
// here wants `make classifier`.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "common/extract/clauses.h"
#include "common/rules/features.h"
#include "common/rules/rulebook.h"

namespace om {

// Of `clauses[at]`, among all those of its message.
void add_clause_features(Features& features, std::span<const Clause> clauses, std::size_t at, bool at_work,
                         const Rulebook& rules);

// The rest of a clause's features, which cost more: {"cue", KIND} for each of these kinds of rule that fits.
constexpr std::array<Features::Part, 4> kCues{"vague", "passing", "lasting", "standing"};
void add_cue_features(Features& features, const Clause& clause, const Rulebook& rules);

// Of a message as a whole.
void add_message_features(Features& features, std::string_view words, const Rulebook& rules);

// The classifiers know no other language.
bool is_english(std::string_view words, const Rulebook& rules);

}  // namespace om

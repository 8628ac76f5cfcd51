// Finds the parts of a message that are the user's own words. Code, logs, quotations, pasted text, role-play
// and hypotheticals are left out. The patterns are in speech.rules.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/store/records/turn.h"

namespace om::extract {

struct Speech {
  std::vector<std::string> sentences;  // As typed. kOmitted marks removed text.
  bool has_pasted_text = false;
  bool role_play = false;  // A role-play or an exercise, in which "I" is not the user.
};

// Returns only sentences that are certainly the user's own, for use by the rules. Takes linear time. In a
// very long message, only the start and the end are considered.
Speech own_words(const Turn& turn, const Rulebook& rules);

// The reason why a sentence may not be the user's own statement.
enum class Doubt {
  kNone,
  kLayout,    // It is where pasted text often is, for example below a line with "this" in it.
  kSupposed,  // The message assigns a role or is hypothetical, as in "act as a tax adviser".
};

struct Sentence {
  std::string text;
  Doubt doubt = Doubt::kNone;
};

// Also returns doubtful sentences, for a judge to decide on. Leaves out code, logs, quotations, marked
// pastes, and text that is given to be worked on, as in "translate this:".
std::vector<Sentence> prose_sentences(const Turn& turn, const Rulebook& rules);

}  // namespace om::extract

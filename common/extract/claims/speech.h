// What in a message the user says in their own voice. Code, logs, quotations, text pasted to be worked on,
// role-play and suppositions are set aside. The cues are in speech.rules.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/store/records/turn.h"

namespace om::extract {

struct Speech {
  std::vector<std::string> sentences;  // As they were typed; kOmitted marks a gap.
  bool has_pasted_text = false;
  bool role_play = false;  // Or an exercise: "I" is then not the user.
};

// Only what is not in doubt, for the rules. Takes time linear in the message. Of a very long one, only the
// two ends can be the user's own.
Speech own_words(const Turn& turn, const Rulebook& rules);

// Why a sentence may not be the user speaking of themselves.
enum class Doubt {
  kNone,
  kLayout,    // It stands where pasted text often does, as below a line with "this" in it.
  kSupposed,  // The message casts someone in a role or supposes something, as in "act as a tax adviser".
};

struct Sentence {
  std::string text;
  Doubt doubt = Doubt::kNone;
};

// All the prose, for a judge that can weigh a doubt. Left out are code, logs, quotations, marked pastes and
// text that the message hands over, as in "translate this:".
std::vector<Sentence> prose_sentences(const Turn& turn, const Rulebook& rules);

}  // namespace om::extract

// What in a message the user says in their own voice. Code, logs, quotations, text pasted to be worked on,
// role-play and suppositions are set aside. The cues are in speech.rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/rules/rulebook.h"

namespace om {

struct Speech {
  std::vector<std::string> sentences;  // As they were typed; kOmitted marks a gap.
  bool has_pasted_text = false;
  bool role_play = false;  // Or an exercise: "I" is then not the user.
};

// Takes time linear in the message. Of a very long one, only the two ends can be the user's own.
Speech own_words(std::string_view message, const Rulebook& rules);

}  // namespace om

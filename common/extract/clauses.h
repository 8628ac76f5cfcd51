// Cuts a sentence into clauses and puts each in a plain form, so that one rule serves many ways of typing:
// "ok so im vegan btw, any ideas" has the clause "I am vegan".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/rules/rulebook.h"

namespace om {

struct Clause {
  std::string text;        // Plain: no filler, no contractions, its subject spelt out.
  std::string_view typed;  // Where it stands in the sentence.
  bool asks = false;       // A question or a request.
};

std::vector<Clause> clauses_of(std::string_view sentence, const Rulebook& rules);

// The same plain form, for any stretch of a sentence.
std::string plain_form(std::string_view typed, const Rulebook& rules);

}  // namespace om

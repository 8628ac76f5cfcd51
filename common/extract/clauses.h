// Cuts a sentence into clauses and puts each in a plain form, so that one rule serves many ways of typing:
// "ok so im vegan btw, any ideas" has the clause "I am vegan".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/extract/speech.h"
#include "common/rules/rulebook.h"

namespace om {

struct Clause {
  std::string text;        // Plain: no filler, no contractions, its subject spelt out.
  std::string_view typed;  // Where it stands in the sentence.
  std::string_view sentence;
  bool asks = false;  // A question or a request.
};

// Their views point into `speech`.
std::vector<Clause> clauses_of(const Speech& speech, const Rulebook& rules);

inline bool in_one_sentence(const Clause& a, const Clause& b) {
  return a.sentence.data() == b.sentence.data();
}

// For a clause that is about to be given the subject that it left out. A name keeps its capital.
std::string without_opening_capital(std::string text, const Rulebook& rules);

// The same plain form, for any stretch of a sentence.
std::string plain_form(std::string_view typed, const Rulebook& rules);

}  // namespace om

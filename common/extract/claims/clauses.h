// Cuts a sentence into clauses and puts each in a plain form, so that one rule serves many ways of typing:
// "ok so im vegan btw, any ideas" has the clause "I am vegan".
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/extract/rules/rulebook.h"

namespace om::extract {

struct Clause {
  std::string text;        // Plain: no filler, no contractions, its subject spelt out.
  std::string_view typed;  // Where it stands in the sentence.
  std::string_view sentence;
  bool asks = false;  // A question or a request.
};

// Their views point into `sentences`.
std::vector<Clause> clauses_of(std::span<const std::string> sentences, const Rulebook& rules);

inline bool in_one_sentence(const Clause& a, const Clause& b) {
  return a.sentence.data() == b.sentence.data();
}

// The same plain form, for any stretch of a sentence.
std::string plain_form(std::string_view typed, const Rulebook& rules);

}  // namespace om::extract

// Splits a sentence into clauses and normalises each to a plain form, so that one rule matches many ways of
// typing. For example, "ok so im vegan btw, any ideas" has the clause "I am vegan".
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/extract/rules/rulebook.h"

namespace om::extract {

struct Clause {
  std::string text;        // The plain form: no filler words or contractions, and an explicit subject.
  std::string_view typed;  // The original text, as a view into `sentence`.
  std::string_view sentence;
  bool asks = false;  // A question or a request.
};

// The views in the result point into `sentences`.
std::vector<Clause> clauses_of(std::span<const std::string> sentences, const Rulebook& rules);

inline bool in_one_sentence(const Clause& a, const Clause& b) {
  return a.sentence.data() == b.sentence.data();
}

// Converts any part of a sentence to the plain form.
std::string plain_form(std::string_view typed, const Rulebook& rules);

}  // namespace om::extract

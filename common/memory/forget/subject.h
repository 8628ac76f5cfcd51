// Tracks, word by word, whether a text is about the user. "I live in Oslo" is, and "my sister lives there" is
// not.
#pragma once

#include <cstddef>
#include <string_view>

#include "common/base/text/words.h"

namespace om::memory {

// Who wrote the text. The user is "I" in a prompt and "you" in a reply. Commands and file names are kNone.
enum class Speaker { kUser, kAssistant, kNone };

class Subject {
 public:
  // `terms` is the number of terms in the fact that is being searched for.
  Subject(std::string_view text, Speaker speaker, std::size_t terms)
      : text_(text), speaker_(speaker), terms_(terms) {}

  // Call this for each word in order. `is_of_fact` says whether the word is one of the fact's terms.
  void read(const Word& word, bool is_of_fact);

  // Returns the position, counted in words from 1, where the current statement about the user starts. Returns
  // 0 if the last word is not part of one.
  std::size_t start() const { return only_owns_ && terms_ == 1 ? 0 : start_; }

 private:
  std::string_view text_;
  Speaker speaker_;
  std::size_t terms_;
  std::size_t position_ = 0;
  std::size_t end_ = 0;  // The byte offset at which the last word ends.
  std::size_t start_ = 0;
  std::size_t spare_words_ = 0;  // How many more words outside the fact the statement may contain.
  bool has_fact_ = false;
  bool only_owns_ = false;  // The subject is a possessive: "my vegan friend" does not mean "Is vegan".
  bool supposes_ = false;   // The last word starts a condition, as in "if you live in Oslo".
};

}  // namespace om::memory

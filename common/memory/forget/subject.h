// Follows, word by word, whether a text speaks of the user: "I live in Oslo", but not "my sister lives
// there".
#pragma once

#include <cstddef>
#include <string_view>

#include "common/base/text/words.h"

namespace om::memory {

// The user is "I" in their own words and "you" in a reply. In a command or a file's name they are no one.
enum class Voice { kUser, kAssistant, kNone };

class Subject {
 public:
  // `terms` is how many the fact has that is looked for.
  Subject(std::string_view text, Voice voice, std::size_t terms)
      : text_(text), voice_(voice), terms_(terms) {}

  // Takes each word of the text in turn, and is told if the fact has it.
  void read(const Word& word, bool is_of_fact);

  // Where the statement about the user starts that the last word is part of, in words from 1; or 0.
  std::size_t start() const { return only_owns_ && terms_ == 1 ? 0 : start_; }

 private:
  std::string_view text_;
  Voice voice_;
  std::size_t terms_;
  std::size_t position_ = 0;
  std::size_t end_ = 0;  // Of the last word, in bytes.
  std::size_t start_ = 0;
  std::size_t spare_words_ = 0;  // That the fact lacks, and the statement may still have.
  bool has_fact_ = false;
  bool only_owns_ = false;  // "My vegan friend" is not "Is vegan".
  bool supposes_ = false;   // "If you live in Oslo".
};

}  // namespace om::memory

#include "common/memory/forget/subject.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "common/base/text/terms.h"
#include "common/base/util/strings.h"

namespace om::memory {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_the_user(std::string_view word, Speaker speaker) {
  if (speaker == Speaker::kUser) return is_among(word, {"i", "im", "ive", "my", "our", "user", "we", "weve"});
  return speaker == Speaker::kAssistant && is_among(word, {"user", "you", "your", "youre", "youve"});
}

bool ends_sentence(std::string_view gap) {
  return contains(gap, "\n") || (gap.find_first_of(".!?;") != std::string_view::npos && contains(gap, " "));
}

}  // namespace

void Subject::read(const Word& word, bool is_of_fact) {
  ++position_;
  if (word.begin > end_ && ends_sentence(text_.substr(end_, word.begin - end_))) start_ = 0;
  end_ = word.end;
  const bool supposed = std::exchange(supposes_, is_among(word.text, {"if", "should", "whether"}));

  if (is_the_user(word.text, speaker_)) {
    const bool owns = is_among(word.text, {"my", "our", "your"});
    if (start_ != 0 && has_fact_ && owns) return;  // As in "I take my dog to work".
    start_ = supposed ? 0 : position_;
    only_owns_ = owns;
    has_fact_ = false;
    spare_words_ = 0;
  } else if (is_of_fact) {
    if (!std::exchange(has_fact_, true)) spare_words_ = 1 + terms_ / 4;
  } else if (is_among(word.text, {"called", "name", "named"})) {
    only_owns_ = false;
  } else if (is_among(word.text, {"he", "she", "they", "theyre", "which", "who"})) {
    start_ = 0;
  } else if (word.kind != Word::Kind::kWhole && !is_stop_word(word.text) &&
             !is_among(word.text, {"actually", "already", "always", "currently", "never", "now", "really",
                                   "still", "usually"})) {
    if (spare_words_ == 0) {
      start_ = 0;
    } else {
      --spare_words_;
    }
  }
}

}  // namespace om::memory

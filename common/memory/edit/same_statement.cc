#include "common/memory/edit/same_statement.h"

#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/memory_id.h"

namespace om::memory {
namespace {

// Returns the symbols in the text, such as the "<" in "x < 5". Ordinary punctuation is left out.
std::string symbols_in(const Memory& memory) {
  const std::string_view text = extract::statement_of(memory);
  std::string rest(text);
  for_each_word(text, [&](const Word& word) {
    rest.replace(word.begin, word.end - word.begin, word.end - word.begin, ' ');
  });
  while (rest.ends_with('!')) rest.pop_back();
  std::erase_if(rest, [](char c) { return is_space(c) || contains(".,;:?'\"`()", {&c, 1}); });
  return rest;
}

}  // namespace

bool says_the_same(const Memory& known, const Memory& other) {
  return extract::memory_id(known) == extract::memory_id(other) && symbols_in(known) == symbols_in(other) &&
         (known.by != Author::kUser || flatten(known.text) == flatten(other.text));
}

}  // namespace om::memory

#include "common/extract/claims/memory_id.h"

#include <algorithm>
#include <array>

#include "common/base/text/unicode.h"
#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om::extract {
namespace {

// clang-format off
constexpr auto kFiller = std::to_array<std::string_view>({
    "a", "actually", "also", "always", "am", "an", "are", "currently", "do", "does", "has", "have", "here", "i",
    "im", "is", "just", "my", "now", "of", "our", "please", "really", "still", "the", "their", "they", "we"});
constexpr auto kNegation = std::to_array<std::string_view>({
    "doesnt", "dont", "instead", "isnt", "never", "no", "not"});
// clang-format on

// Removes only the endings that distinguish "use", "uses" and "using".
std::string_view without_ending(std::string_view word) {
  for (const std::string_view ending : {"ing", "ies", "es", "s", "e", "y"}) {
    if (word.size() >= ending.size() + 2 && word.ends_with(ending))
      return word.substr(0, word.size() - ending.size());
  }
  return word;
}

std::string_view bare_text(const Memory& memory) {
  std::string_view text = statement_of(memory);
  for (const std::string_view subject :
       {"The user's ", "The user ", "User's ", "User ", "the user ", "user "}) {
    consume(text, subject);
  }
  return text;
}

// Keeps the order of the words, because "tabs over spaces" differs from "spaces over tabs".
std::string normal_form(std::string_view text) {
  std::string form;
  for_each_word(fold(text), [&](const Word& word) {
    if (word.kind == Word::Kind::kWhole || std::ranges::binary_search(kFiller, word.text)) return;
    std::string_view root = without_ending(word.text);
    if (std::ranges::binary_search(kNegation, word.text)) root = "not";
    if (root == "lov" || root == "enjo") root = "lik";
    form.append(root).append(" ");
  });
  return form.empty() ? std::string(text) : form;
}

}  // namespace

std::string memory_id(const Memory& memory) {
  const std::string& project = memory.repo.empty() ? memory.project : memory.repo;
  return to_hex(hash_fields({memory.profile, project, normal_form(bare_text(memory))}))
      .substr(0, kMemoryIdDigits);
}

std::string_view statement_of(const Memory& memory) {
  std::string_view text = trim(memory.text);
  consume(text, project_prefix(memory));
  return text;
}

std::string project_prefix(const Memory& memory) {
  std::string_view path = memory.project.empty() ? memory.repo : memory.project;
  while (path.ends_with('/')) path.remove_suffix(1);
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  return name.empty() || name.size() > 60 ? "" : "In " + std::string(name) + ": ";
}

std::string_view unquoted_text(const Memory& memory) {
  std::string_view text = bare_text(memory);
  return consume(text, kOpenQuote) ? text.substr(0, text.rfind(kCloseQuote)) : text;
}

}  // namespace om::extract

#include "common/memory/edit/quote_in_prompt.h"

#include "common/base/util/strings.h"

namespace om::memory {

QuoteInPrompt find_quote(std::string_view quote, std::string_view prompt) {
  constexpr std::size_t kBytesAround = 160;
  QuoteInPrompt found{.quote = squeeze(quote)};
  const std::string line = squeeze(prompt);
  const std::size_t at = line.find(found.quote);
  if (at == std::string::npos) return found;

  // Cut between words.
  found.before = line.substr(0, at);
  if (at > kBytesAround) {
    const std::size_t blank = found.before.find(' ', at - kBytesAround);
    found.before.replace(0, blank == std::string::npos ? at : blank + 1, "…");
  }
  found.after = line.substr(at + found.quote.size());
  if (found.after.size() > kBytesAround) {
    const std::size_t blank = found.after.rfind(' ', kBytesAround);
    found.after.replace(blank == std::string::npos ? 0 : blank, std::string::npos, "…");
  }
  return found;
}

}  // namespace om::memory

// Shows a quote among the words that the user wrote around it, so that they can judge a suggestion.
#pragma once

#include <string>
#include <string_view>

namespace om::memory {

// Joined, the three are one line. An ellipsis stands for the rest of a long prompt.
struct QuoteInPrompt {
  std::string before;
  std::string quote;
  std::string after;
};

// Returns the quote alone if the prompt does not have it.
QuoteInPrompt find_quote(std::string_view quote, std::string_view prompt);

}  // namespace om::memory

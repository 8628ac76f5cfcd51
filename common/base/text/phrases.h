// A short list of phrases to look for in text. Unlike a regular expression, it costs nothing at start-up.
#pragma once

#include <string_view>

namespace om {

// Every `flat` argument is a result of flatten(), or the rest of one from a space on.
class Phrases {
 public:
  // `list` has the phrases as flatten() spells them, with "|" between them: "let me|ill".
  constexpr explicit Phrases(std::string_view list) : list_(list) {}

  bool open(std::string_view flat) const { return longest_opening(flat) > 0; }
  bool occur_in(std::string_view flat) const;
  // Returns what follows the phrases that `flat` opens with.
  std::string_view skip_in(std::string_view flat) const;

 private:
  std::size_t longest_opening(std::string_view flat) const;

  std::string_view list_;
};

}  // namespace om

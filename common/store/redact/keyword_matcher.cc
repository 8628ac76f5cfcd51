#include "common/store/redact/keyword_matcher.h"

#include <stdexcept>

#include "common/base/util/strings.h"

namespace om {

KeywordMatcher::KeywordMatcher(std::span<const SecretRule> rules) {
  if (rules.size() > Rules().size()) throw std::logic_error("too many rules for secrets");
  // Several bytes may map to one letter. That only causes extra hits, which the patterns then reject.
  std::uint8_t next = 1;
  for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyz0 \t\"'\\/-_.:=<>]*|(@"))
    letters_.at(c) = next++;
  for (char c = 'A'; c <= 'Z'; ++c) letters_.at(c) = letters_.at(to_lower(c));
  for (char c = '1'; c <= '9'; ++c) letters_.at(c) = letters_['0'];
  for (std::size_t byte = 0x80; byte < letters_.size(); ++byte)
    letters_[byte] = static_cast<std::uint8_t>(next + byte % (kLetters - next));

  steps_.reserve(2048 * kLetters);
  for (std::size_t at = 0; at < rules.size(); ++at) {
    if (rules[at].keywords.empty()) continue;
    for (const std::string_view keyword : split(rules[at].keywords, '|')) add(keyword, at);
  }
  link();
}

void KeywordMatcher::add(std::string_view keyword, std::size_t rule) {
  std::size_t row = 0;
  for (const char c : keyword) {
    const std::size_t step = row + letters_[static_cast<unsigned char>(c)];
    if (steps_[step] == 0) {
      steps_[step] = static_cast<std::int32_t>(steps_.size());
      steps_.resize(steps_.size() + kLetters);
      rules_.emplace_back();
    }
    row = static_cast<std::size_t>(steps_[step]);
  }
  rules_[row / kLetters].set(rule);
}

// Breadth first, so that the row of a node's longest proper suffix is complete before its own.
void KeywordMatcher::link() {
  struct Node {
    std::size_t row;
    std::size_t suffix;
  };
  std::vector<Node> queue{{0, 0}};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const Node node = queue[at];
    for (std::size_t letter = 0; letter < kLetters; ++letter) {
      std::int32_t& step = steps_[node.row + letter];
      const std::int32_t otherwise = node.row == 0 ? 0 : steps_[node.suffix + letter];
      if (step == 0) {
        step = otherwise;
        continue;
      }
      const Node child{static_cast<std::size_t>(step),
                       static_cast<std::size_t>(otherwise < 0 ? ~otherwise : otherwise)};
      queue.push_back(child);
      rules_[child.row / kLetters] |= rules_[child.suffix / kLetters];
      if (rules_[child.row / kLetters].any()) step = ~step;
    }
  }
}

std::vector<KeywordMatcher::Hit> KeywordMatcher::find(std::string_view text) const {
  constexpr std::size_t kClose = 32;
  std::vector<Hit> hits;
  const std::int32_t* const steps = steps_.data();
  const char* next = text.data();
  const char* const end = next + text.size();
  std::ptrdiff_t row = 0;
  const auto advance = [&] {
    return (row = steps[row + letters_[static_cast<unsigned char>(*next++)]]) >= 0;
  };
  while (next != end) {
    // This loop runs over all stored text, so it checks for the end only once in four steps.
    // NOLINTNEXTLINE(misc-redundant-expression)
    if (end - next >= 4 ? advance() && advance() && advance() && advance() : advance()) continue;
    row = ~row;
    const auto place = static_cast<std::size_t>(next - text.data());
    if (hits.empty() || place - hits.back().first > kClose) hits.push_back({place, place, {}});
    hits.back().last = place;
    hits.back().rules |= rules_[static_cast<std::size_t>(row) / kLetters];
  }
  return hits;
}

}  // namespace om

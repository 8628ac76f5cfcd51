#include "common/store/redact/keyword_matcher.h"

#include <algorithm>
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
  longest_keyword_ = std::max(longest_keyword_, keyword.size());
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

// This loop runs over all stored text. Each step depends on the previous one, so parts of the text are
// scanned side by side to keep the processor busy. They overlap enough that no keyword is missed.
std::vector<KeywordMatcher::End> KeywordMatcher::ends_in(std::string_view text) const {
  constexpr std::size_t kParts = 4;
  const std::size_t stride = (text.size() - std::min(text.size(), longest_keyword_)) / kParts;
  const std::size_t size = text.size() - (kParts - 1) * stride;
  std::array<std::vector<End>, kParts> ends;
  const auto note_end = [&](std::size_t part, std::size_t at, std::ptrdiff_t row) {
    const bool is_in_overlap = part > 0 && at < size - stride;  // Then the part before finds it too.
    if (!is_in_overlap)
      ends[part].push_back({part * stride + at + 1, static_cast<std::size_t>(row) / kLetters});
  };
  const std::int32_t* const steps = steps_.data();
  std::array<std::ptrdiff_t, kParts> rows{};
  for (std::size_t at = 0; at < size; ++at) {
#pragma GCC unroll 4
    for (std::size_t part = 0; part < kParts; ++part) {
      rows[part] = steps[rows[part] + letters_[static_cast<unsigned char>(text[part * stride + at])]];
      if (rows[part] < 0) [[unlikely]]
        note_end(part, at, rows[part] = ~rows[part]);
    }
  }
  for (const std::vector<End>& later : std::span(ends).subspan(1))
    ends[0].insert(ends[0].end(), later.begin(), later.end());
  return std::move(ends[0]);
}

std::vector<KeywordMatcher::Hit> KeywordMatcher::find(std::string_view text) const {
  constexpr std::size_t kClose = 32;
  std::vector<Hit> hits;
  for (const auto [offset, node] : ends_in(text)) {
    if (hits.empty() || offset - hits.back().first > kClose) hits.push_back({offset, offset, {}});
    hits.back().last = offset;
    hits.back().rules |= rules_[node];
  }
  return hits;
}

}  // namespace om

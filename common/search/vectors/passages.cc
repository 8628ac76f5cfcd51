#include "common/search/vectors/passages.h"

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::vectors {
namespace {

constexpr std::size_t kMostEmbedded = 128;
constexpr std::size_t kPassageTokens = 112;
// Lengths are in bytes.
constexpr std::size_t kLongestPassage = 600;
constexpr std::size_t kLongestMemory = 2 * kKiB;
constexpr std::size_t kLongestQuestion = 200;
// A longer prompt is embedded without the preceding question.
constexpr std::size_t kLongestAnswer = 400;
constexpr index::Doc kFurthestBack = 64;

// Returns the last question in `text`, or "" if that is too long.
std::string_view last_question(std::string_view text) {
  text = text.substr(0, text.rfind('?') + 1);
  std::size_t start = text.size();
  while (start > 0 && text[start - 1] != '\n' &&
         !(start > 1 && text[start - 1] == ' ' && (text[start - 2] == '.' || text[start - 2] == '!'))) {
    if (text.size() - --start > kLongestQuestion) return {};
  }
  return text.substr(start);
}

// How good a place to cut it is just before `at`: between paragraphs, lines or sentences, words, or none.
int strength_of_break(std::string_view text, std::size_t at) {
  if (!is_space(text[at])) return 0;
  if (text[at] == '\n') return text[at - 1] == '\n' ? 3 : 2;
  return contains(".!?", text.substr(at - 1, 1)) ? 2 : 1;
}

// Returns the start of `text` that has about kPassageTokens tokens. Code and Chinese have far more of them in
// a byte than English has.
std::string_view within_tokens(std::string_view text) {
  constexpr std::size_t kToken = 12;
  text = clip(text, kLongestPassage);
  std::size_t cost = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    cost += is_space(c) ? 0 : is_alpha(c) ? kToken / 4 : is_digit(c) || !is_ascii(c) ? kToken / 3 : kToken;
    if (cost > kPassageTokens * kToken) return clip(text, at);
  }
  return text;
}

// Returns the first passage of `text`, which ends at the best break that leaves neither part very short.
std::string_view first_passage(std::string_view text) {
  const std::size_t longest = within_tokens(text).size();
  if (longest == text.size()) return text;
  const std::size_t shortest = 2 * longest / 5;
  std::size_t cut = clip(text, std::min(longest, text.size() - shortest)).size();
  for (std::size_t at = cut; at > shortest; --at) {
    if (strength_of_break(text, at) > strength_of_break(text, cut)) cut = at;
  }
  return trim(text.substr(0, cut));
}

}  // namespace

std::vector<Passage> passages_of(const Turn& turn) {
  std::vector<Passage> passages;
  for (const bool in_reply : {false, true}) {
    for (std::string_view rest = trim(in_reply ? turn.assistant : turn.user); !rest.empty();) {
      passages.push_back({first_passage(rest), in_reply});
      rest = trim(rest.substr(passages.back().text.size()));
    }
  }
  return passages;
}

std::vector<std::size_t> embedded_among(std::size_t count) {
  std::vector<std::size_t> positions(std::min(count, kMostEmbedded));
  for (std::size_t at = 1; at < positions.size(); ++at)
    positions[at] = at * (count - 1) / (positions.size() - 1);
  return positions;
}

std::vector<std::string> Documents::passages(index::Doc doc) const {
  std::vector<std::string> texts;
  if (table().is_hidden(doc) || (are_turns() && excluded_->has_turn(doc))) return texts;
  if (are_turns()) {
    const Turn turn = turns_->load(doc);
    const std::vector<Passage> all = passages_of(turn);
    for (const std::size_t at : embedded_among(all.size())) texts.emplace_back(all[at].text);
    if (const std::string question = question_answered_by(turn, doc); !question.empty())
      texts.front().insert(0, question + ' ');
  } else if (const auto memory = memories_->load(doc); memory && !excluded_->has(*memory)) {
    if (!trim(memory->text).empty()) texts.emplace_back(clip(trim(memory->text), kLongestMemory));
  }
  return texts;
}

std::optional<index::Doc> Documents::turn_before(index::Doc doc) const {
  const std::uint32_t thread = table().stats(doc).thread;
  for (index::Doc before = doc; thread != 0 && before-- > 0 && doc - before <= kFurthestBack;) {
    if (table().stats(before).thread == thread && !table().is_hidden(before) && !excluded_->has_turn(before))
      return before;
  }
  return std::nullopt;
}

std::string Documents::question_answered_by(const Turn& turn, index::Doc doc) const {
  if (trim(turn.user).empty() || turn.user.size() > kLongestAnswer) return {};
  const auto before = turn_before(doc);
  if (!before || table().stats(*before).asks == 0) return {};
  const Turn asking = turns_->load(*before);
  return std::string(last_question(asking.assistant.empty() ? asking.user : asking.assistant));
}

std::uint64_t Documents::stamp(index::Doc end) const {
  const index::Entry last = table().entry(end - 1);
  return hash_fields({index::bytes_of(table().epoch()), last.label, index::bytes_of(last.place.offset),
                      index::bytes_of(last.place.check)}) ^
         excluded_->exclusions().fingerprint();
}

}  // namespace om::vectors

#include "common/search/vectors/passages.h"

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::vectors {
namespace {

// Lengths are in bytes.
constexpr std::size_t kShortestPassage = 200;
constexpr std::size_t kLongestPassage = 500;
constexpr std::size_t kMostEmbedded = 128;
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

// Returns the first passage of `text`, which ends at the best break that leaves neither part very short.
std::string_view first_passage(std::string_view text) {
  if (text.size() <= kLongestPassage) return text;
  std::size_t cut = clip(text, std::min(kLongestPassage, text.size() - kShortestPassage)).size();
  for (std::size_t at = cut; at >= kShortestPassage; --at) {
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
    if (!trim(turn.user).empty() && turn.user.size() <= kLongestAnswer)
      texts.front() = std::string(trim(question_before(doc) + ' ' + texts.front()));
  } else if (const auto memory = memories_->load(doc); memory && !excluded_->has(*memory)) {
    if (!trim(memory->text).empty()) texts.emplace_back(clip(trim(memory->text), kLongestMemory));
  }
  return texts;
}

// Returns the question that ended the previous turn. An answer such as "Yes, the second one" needs it.
std::string Documents::question_before(index::Doc doc) const {
  const std::uint32_t thread = table().stats(doc).thread;
  for (index::Doc before = doc; thread != 0 && before-- > 0 && doc - before <= kFurthestBack;) {
    const index::DocStats brief = table().stats(before);
    if (brief.thread != thread || table().is_hidden(before)) continue;
    if (brief.asks == 0) break;
    const Turn turn = turns_->load(before);
    return std::string(last_question(turn.assistant.empty() ? turn.user : turn.assistant));
  }
  return {};
}

std::uint64_t Documents::stamp(index::Doc end) const {
  const index::Entry last = table().entry(end - 1);
  return hash_fields({index::bytes_of(table().epoch()), last.label, index::bytes_of(last.place.offset),
                      index::bytes_of(last.place.check)}) ^
         excluded_->exclusions().fingerprint();
}

}  // namespace om::vectors

#include "common/search/vectors/passages.h"

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::vectors {
namespace {

constexpr std::size_t kLongestPassage = 2 * kKiB;
constexpr std::size_t kLongestQuestion = 200;
// A longer prompt, in bytes, is embedded without the preceding question.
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

}  // namespace

std::vector<std::string> Documents::passages(index::Doc doc) const {
  std::vector<std::string> passages;
  const auto add = [&](std::string_view text) {
    if (!trim(text).empty()) passages.emplace_back(clip(trim(text), kLongestPassage));
  };
  if (table().is_hidden(doc) || (are_turns() && excluded_->has_turn(doc))) return passages;
  if (are_turns()) {
    const Turn turn = turns_->load(doc);
    const bool is_short = !turn.user.empty() && turn.user.size() <= kLongestAnswer;
    add(is_short ? question_before(doc) + ' ' + turn.user : turn.user);
    add(turn.assistant);
  } else if (const auto memory = memories_->load(doc); memory && !excluded_->has(*memory)) {
    add(memory->text);
  }
  return passages;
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

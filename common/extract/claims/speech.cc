#include "common/extract/claims/speech.h"

#include <algorithm>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/prose.h"

namespace om::extract {
namespace {

// People type a few paragraphs at most. A longer message is assumed to have pasted text in the middle.
constexpr std::size_t kLongestTyped = 3 * kKiB;
constexpr std::size_t kLongestSentence = 1000;

std::size_t begin_of(const Match& match, std::string_view text) {
  return static_cast<std::size_t>(match.groups[0].data() - text.data());
}

std::string without_middle(std::string text) {
  if (text.size() <= kLongestTyped) return text;
  const std::string_view all = trim(text);
  const std::string_view first = clip(all.substr(0, all.find("\n\n")), kLongestTyped / 2);
  const std::size_t last_break = all.rfind("\n\n");
  const bool short_ending =
      last_break != std::string_view::npos && all.size() - last_break < kLongestTyped / 8;
  return std::string(first).append("\n\n").append(kOmitted).append(short_ending ? all.substr(last_break)
                                                                                : "");
}

std::string prose_of(std::string_view message) {
  return without_middle(without_quotations(without_blocks(without_marked_pastes(message))));
}

// Removes text that follows a cue such as "Translate this:", or precedes a last line such as "^ how do I
// answer?". Rules with the "layout" option apply only if `by_layout` is true.
std::string_view without_pasted_text(std::string_view text, bool by_layout, const Rulebook& rules) {
  const auto counts = [&](const Match& cue) { return by_layout || !cue.rule->has("layout"); };
  std::size_t begin = 0;
  for (const Match& cue : rules["pasted-before"].all(text)) {
    if (counts(cue)) begin = std::max(begin, begin_of(cue, text));
  }
  text.remove_prefix(begin);
  std::size_t end = text.size();
  for (const Match& cue : rules["pasted-after"].all(text)) {
    const std::size_t after = begin_of(cue, text) + (cue.rule->has("itself") ? 0 : cue.groups[0].size());
    // If the pasted text was quoted, fenced or marked, it is already removed, and what follows is the user's.
    if (counts(cue) && !trim(text.substr(after)).starts_with(kOmitted)) end = std::min(end, after);
  }
  return text.substr(0, end);
}

bool lies_in(std::string_view part, std::string_view whole) {
  return part.data() >= whole.data() && without_final_stop(part).end() <= whole.end();
}

// "opencode run" puts quotes around an argument that contains spaces, and adds any piped text on the lines
// below.
std::string without_added_quotes(const std::string& prompt) {
  std::string words;
  std::string_view rest = prompt;
  while (consume(rest, "\"")) {
    const std::size_t begin = words.size();
    for (; !rest.empty() && rest.front() != '"'; rest.remove_prefix(1)) {
      if (rest.starts_with("\\\"")) rest.remove_prefix(1);
      words += rest.front();
    }
    if (!consume(rest, "\"") || words.find(' ', begin) == std::string::npos) break;
    if (rest.empty() || rest.front() == '\n') return words.append(rest);
    if (!consume(rest, " ")) break;
    words += ' ';
  }
  return prompt;
}

std::string prose_in(const Turn& turn) {
  return turn.source == "opencode" || turn.source == "kilo" ? prose_of(without_added_quotes(turn.user))
                                                            : prose_of(turn.user);
}

}  // namespace

Speech own_words(const Turn& turn, const Rulebook& rules) {
  const std::string prose = prose_in(turn);
  const std::string_view own = without_pasted_text(trim(prose), true, rules);
  Speech speech{.has_pasted_text = own.size() < trim(prose).size() || contains(own, kOmitted),
                .role_play = rules["role-play"].matches(own)};
  if (speech.role_play) return speech;

  for (const std::string_view line : split(own, '\n')) {
    if (trim(line).empty()) continue;
    if (rules["not-prose"].matches(line)) {
      speech.has_pasted_text = true;
      continue;
    }
    for (std::string_view sentence : sentences_of(line)) {
      const auto aside = rules["aside"].leftmost(sentence);
      if (aside) sentence = trim(sentence.substr(0, begin_of(*aside, sentence)));
      if (!sentence.empty() && sentence != kOmitted)
        speech.sentences.emplace_back(clip(sentence, kLongestSentence));
      if (aside && aside->rule->has("rest")) return speech;
    }
  }
  return speech;
}

std::vector<Sentence> prose_sentences(const Turn& turn, const Rulebook& rules) {
  const std::string prose = prose_in(turn);
  const std::string_view own = without_pasted_text(trim(prose), true, rules);
  const std::string_view maybe_own = without_pasted_text(trim(prose), false, rules);
  bool is_supposed = rules["role-play"].matches(maybe_own);
  const auto goes_on = [](const Match& aside) { return aside.rule->has("rest"); };

  std::vector<Sentence> sentences;
  for (const std::string_view line : split(maybe_own, '\n')) {
    if (trim(line).empty() || rules["not-prose"].matches(line)) continue;
    for (const std::string_view sentence : sentences_of(line)) {
      if (sentence == kOmitted) continue;
      is_supposed = is_supposed || std::ranges::any_of(rules["aside"].all(sentence), goes_on);
      const Doubt doubt = is_supposed              ? Doubt::kSupposed
                          : lies_in(sentence, own) ? Doubt::kNone
                                                   : Doubt::kLayout;
      sentences.push_back({std::string(clip(sentence, kLongestSentence)), doubt});
    }
  }
  return sentences;
}

}  // namespace om::extract

#include "common/extract/claims/candidates.h"

#include <algorithm>
#include <span>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/clauses.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/wording.h"

namespace om::extract {
namespace {

constexpr std::size_t kMaxCandidates = 12;
constexpr std::size_t kLongestCandidate = 500;

// Returns the clauses without any leading or trailing requests and questions: "I keep bees" for "I keep bees,
// which gloves should I buy?".
std::span<const Clause> statement_in(std::span<const Clause> clauses, bool is_coding, const Rulebook& rules) {
  const auto states = [&](const Clause& clause) {
    return !clause.asks && !contains(clause.typed, kOmitted) && !rules["chatter"].matches(clause.text);
  };
  // In a chat, a fact must be about the user. With a coding agent it may also be an instruction.
  const auto opens = [&](const Clause& clause) {
    return states(clause) && (is_coding || rules["personal"].matches(clause.text)) &&
           (is_coding || !rules["request"].matches(clause.text));
  };
  const auto first = std::ranges::find_if(clauses, opens);
  if (first == clauses.end()) return {};
  const auto last = std::find_if(first + 1, clauses.end(), [&](const Clause& clause) {
    return !states(clause) || (!is_coding && rules["request"].matches(clause.text));
  });
  return {first, last};
}

bool has_cue(std::string_view kind, std::string_view text, bool is_coding, const Rulebook& rules) {
  return std::ranges::any_of(rules[kind].all(text),
                             [&](const Match& cue) { return is_coding || !cue.rule->has("at-work"); });
}

}  // namespace

bool is_clear_and_firm(const std::string& typed, bool is_coding, const Rulebook& rules) {
  const std::string words = rules["quoted"].rewrite(typed, 4);
  return !has_cue("unclear", without_final_stop(words), is_coding, rules) && !rules["one-off"].matches(words);
}

std::vector<Candidate> candidates_of(const Turn& turn, const Rulebook& rules) {
  const std::vector<Sentence> sentences = prose_sentences(turn, rules);
  const bool is_coding = is_coding_turn(turn, rules);
  std::vector<Candidate> candidates;
  for (std::size_t at = 0; at < sentences.size() && candidates.size() < kMaxCandidates; ++at) {
    const auto& [text, doubt] = sentences[at];
    if (text.size() > kLongestCandidate || !has_cue("candidate", text, is_coding, rules) ||
        rules["no-candidate"].matches(text)) {
      continue;
    }
    candidates.push_back(
        {.sentence = rules["bullet"].rewrite(text, 2),
         .doubt = doubt,
         .previous = at > 0 && sentences[at - 1].doubt <= doubt ? sentences[at - 1].text : "",
         .opening = at > 0 ? sentences.front().text : "",
         .ending = at + 1 < sentences.size() ? sentences.back().text : ""});
  }
  return candidates;
}

ClaimDraft draft_of(const Candidate& candidate, Category category, bool is_sure, const Turn& turn,
                    const Rulebook& rules) {
  const bool is_coding = is_coding_turn(turn, rules);
  const Time said = turn.time.value_or(Time());
  const std::vector<Clause> clauses = clauses_of({&candidate.sentence, 1}, rules);
  const std::span<const Clause> statement = statement_in(clauses, is_coding, rules);
  ClaimDraft draft{.category = category,
                   .about_project = is_coding && !rules["everywhere"].matches(candidate.sentence),
                   .is_sure = is_sure && !statement.empty(),
                   .quote = candidate.sentence.substr(0, candidate.sentence.find(kOmitted))};
  if (!statement.empty()) draft.quote.assign(statement.front().typed.begin(), statement.back().typed.end());

  std::string& words = draft.plain = rules["quoted"].rewrite(draft.quote, 4);
  const bool points_back = rules["points-back"].matches(words);
  if (points_back) {
    const std::string wider = rules["bullet"].rewrite(candidate.previous, 2) + ' ' + draft.quote;
    const bool helps = contains(candidate.previous, " ") && !contains(wider, kOmitted) &&
                       count_characters(wider) < kLongestStatement;
    if (helps) words = wider;
    draft.is_sure &= helps && !rules["points-back"].matches(wider) && !candidate.previous.ends_with('?');
  }
  // "I want it done like so:" is incomplete without what follows.
  const bool is_incomplete = candidate.sentence.ends_with(':') && statement.size() == clauses.size();
  draft.is_sure &= !is_incomplete && is_clear_and_firm(words, is_coding, rules);
  if (draft.is_sure && !points_back && statement.size() == 1 &&
      rules["plain-statement"].matches(statement.front().text)) {
    const std::string plain = rules["tidy"].rewrite(statement.front().text, 4);
    if (auto restated = restate(plain, Voice::kPerson, said, rules)) {
      draft.statement = std::move(*restated);
      if (category == Category::kIdentity && rules["busy-with"].matches(plain))
        draft.category = Category::kKnowledge;
      draft.about_project &= draft.category != Category::kIdentity;
      return draft;
    }
  }
  draft.is_sure &= count_characters(words) < kLongestStatement;
  draft.statement = quotation(words, said);
  // Identity memories never fade, so only a restated sentence may be one, not a quotation.
  if (category == Category::kIdentity) draft.category = Category::kKnowledge;
  return draft;
}

}  // namespace om::extract

#include "common/extract/claims/corrections.h"

#include <algorithm>

#include "common/base/text/terms.h"
#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/claim_draft.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/speech.h"
#include "common/extract/claims/wording.h"

namespace om::extract {
namespace {

// A longer message is a specification or a template, whose instructions are about its own task.
constexpr std::size_t kMostSentencesOfCorrection = 8;
constexpr std::size_t kLongestCorrection = 200;
constexpr std::size_t kMostTermsOfGist = 4;

// Returns whether the request forbids something, and the terms of its verb and object. Empty if it has none.
std::string gist_of(std::string_view request, const Rulebook& rules) {
  const bool forbids = request.starts_with("no ") || request.starts_with("not to ");
  consume(request, "no ");
  const bool has_verb = consume(request, "to ") || consume(request, "not to ") ||
                        request.substr(0, request.find(' ')).ends_with("ing");
  Stemmer stemmer;
  std::vector<std::string> terms;
  std::size_t words = has_verb ? 0 : 1;  // The object comes second.
  const std::string flat = flatten(request);
  for (const std::string_view word : split(trim(flat), ' ')) {
    if (rules.list("ends-correction").contains(word) && words > 1 && !terms.empty()) break;
    if (word.empty() || is_stop_word(word) || rules.list("correction-filler").contains(word)) continue;
    ++words;
    if (!rules.list("correction-verb").contains(word)) terms.emplace_back(stemmer.term(word));
    if (terms.size() == kMostTermsOfGist) break;
  }
  return terms.empty() ? "" : (forbids ? "not " : "do ") + join(terms, " ");
}

}  // namespace

std::vector<Correction> corrections_in(const Turn& turn, const Rulebook& rules) {
  std::vector<Correction> corrections;
  if (!rules["may-correct"].matches(clip(turn.user, kKiB))) return corrections;
  const std::vector<Sentence> sentences = prose_sentences(turn, rules);
  if (sentences.size() > kMostSentencesOfCorrection) return corrections;
  for (const auto& [sentence, doubt] : sentences) {
    if (doubt == Doubt::kSupposed || (doubt == Doubt::kLayout && contains(trim(turn.user), "\n"))) continue;
    const auto match =
        sentence.size() > kLongestCorrection ? std::nullopt : rules["correction"].first(sentence);
    if (!match || contains(sentence, kOmitted) || contains(sentence, "[REDACTED]") ||
        rules["no-correction"].matches(sentence) || rules["forget"].matches(sentence) ||
        rules["one-off"].matches(sentence)) {
      continue;
    }
    std::string request(without_final_stop(trim(match->result())));
    std::string gist = gist_of(request, rules);
    if (!gist.empty() && std::ranges::count(corrections, gist, &Correction::gist) == 0)
      corrections.push_back(
          {rules["bullet"].rewrite(sentence, 2), std::move(request), std::move(gist), match->rule});
  }
  return corrections;
}

Claim claim_of(const Correction& correction, const Turn& turn, const Rulebook& rules) {
  const bool is_coding = is_coding_turn(turn, rules);
  // Most corrections are about the task at hand, even repeated ones, so they rank with the doubtful
  // statements. A complaint such as "you forgot the tests" reads less like a rule than an order does.
  const bool is_complaint = correction.rule->has("complaint");
  Claim claim = claim_of(ClaimDraft{.statement = quotation(correction.sentence, turn.time.value_or(Time())),
                                    .category = is_coding ? Category::kWorkflow : Category::kPreference,
                                    .about_project = is_coding,
                                    .is_sure = false,
                                    .confidence = is_complaint ? 0.3 : 0.35,
                                    .quote = correction.sentence,
                                    .rule = correction.rule},
                         turn, rules);
  Memory of_gist = claim.memory;
  of_gist.text = "correction " + to_hex(hash(correction.gist));
  claim.memory.id = memory_id(of_gist);
  claim.relations.holds.push_back(link_to_memory(claim.memory.id));
  claim.relations.ends.clear();
  claim.relations.retracts = false;
  claim.is_correction = true;
  return claim;
}

}  // namespace om::extract

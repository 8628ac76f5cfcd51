#include "common/extract/claims/extract.h"

#include <algorithm>

#include "common/base/text/terms.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/corrections.h"
#include "common/extract/claims/solutions.h"
#include "common/extract/claims/statements.h"

namespace om::extract {
namespace {

// A message with more facts than this is assumed to be a pasted profile or list of rules, and gives no
// claims.
constexpr std::size_t kMaxClaims = 12;

// Whether the two have a word in common, as "no longer uses yarn" and "uses bun" do.
bool share_a_term(const Claim& retraction, const Claim& other) {
  Stemmer stemmer;
  const std::vector<std::string> terms = stemmer.terms(statement_of(other.memory));
  return std::ranges::find_first_of(terms, stemmer.terms(statement_of(retraction.memory))) != terms.end();
}

// Merges each retraction into a related claim of the same turn: "We dropped yarn, always use bun" becomes one
// memory, which ends the one about yarn. If the other claims are unrelated, the retraction only ends older
// memories. It is not merged with those, because forgetting a memory also deletes all that it superseded.
void merge_retractions(std::vector<Claim>& claims) {
  const auto retracts = [](const Claim& claim) {
    return claim.relations.retracts || claim.origin == Claim::Origin::kForgetRequest;
  };
  for (std::size_t at = claims.size(); at-- > 0;) {
    Claim& retraction = claims[at];
    const auto is_in_same_scope = [&](const Claim& other) {
      return !retracts(other) && other.memory.status == Status::kActive &&
             other.memory.project == retraction.memory.project;
    };
    if (!retracts(retraction) || retraction.memory.status != Status::kActive ||
        std::ranges::none_of(claims, is_in_same_scope))
      continue;
    const auto related = std::ranges::find_if(claims, [&](const Claim& other) {
      return is_in_same_scope(other) && share_a_term(retraction, other);
    });
    if (related == claims.end()) {
      retraction.origin = Claim::Origin::kForgetRequest;
      retraction.relations.holds.clear();
      continue;
    }
    for (const Link& link : retraction.relations.ends) related->relations.ends.push_back(link);
    claims.erase(claims.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

// Makes the claims for a request to forget. "Forget that" retracts the previous turn; "forget that I live in
// Oslo" and "forget what I said about Oslo" name their subject. Returns one global claim, and one for the
// project.
std::vector<Claim> forget_claims(const Match& cue, const Turn& turn, const Context& context,
                                 const Rulebook& rules) {
  const std::string named = cue.result();
  std::vector<Link> ends;
  if (named.empty() && !context.earlier.empty()) {
    ends.push_back(link_to_turn(context.earlier.back().source, context.earlier.back().id));
  }
  const std::vector<ClaimDraft> meant = find_statements({.sentences = {named}}, turn, rules);
  for (const ClaimDraft& draft : meant)
    ends.push_back(link_to_memory(claim_of(draft, turn, rules).memory.id));

  // If a whole statement is named, use only its last word: "I live in Rome" is about Rome, not about living.
  const std::string subject = meant.empty() ? named : named.substr(named.rfind(' ') + 1);
  std::vector<Claim> claims;
  for (const bool about_project : {false, true}) {
    if (about_project && turn.project.empty()) break;
    const ClaimDraft draft{.statement = "no longer has " + subject,
                           .about_project = about_project,
                           .only_ends = true,
                           .rule = cue.rule};
    Claim& claim = claims.emplace_back(claim_of(draft, turn, rules));
    claim.relations.ends.insert(claim.relations.ends.end(), ends.begin(), ends.end());
  }
  return claims;
}

std::vector<ClaimDraft> drafts_in(const Speech& speech, const Turn& turn, const Context& context,
                                  const Rulebook& rules) {
  std::vector<ClaimDraft> drafts = find_statements(speech, turn, rules);
  if (auto solution = find_solution(speech, turn, context.earlier, rules))
    drafts.push_back(std::move(*solution));

  // A prompt from a script or in a role-play is not evidence about the user.
  if (turn.unattended || context.in_role_play) {
    std::erase_if(drafts, [&](const ClaimDraft& draft) {
      return !draft.about_project || !draft.is_sure || !is_coding_turn(turn, rules);
    });
  }
  return drafts;
}

// Leaves out a sentence that is a memory already.
void add_corrections(const Turn& turn, const Rulebook& rules, std::vector<Claim>& claims) {
  for (const Correction& correction : corrections_in(turn, rules)) {
    Claim claim = claim_of(correction, turn, rules);
    const auto has_its_words = [&](const Claim& other) {
      return share_words(other.memory.evidence.front(), claim.memory.evidence.front());
    };
    if (!claim.memory.text.empty() && std::ranges::none_of(claims, has_its_words))
      claims.push_back(std::move(claim));
  }
}

}  // namespace

std::vector<Claim> extract(const Turn& turn, const Context& context, const Rulebook& rules) {
  Speech speech = own_words(turn, rules);
  std::vector<Claim> retractions;
  for (std::string& sentence : speech.sentences) {
    const auto cue = rules["forget"].first(sentence);
    if (!cue) continue;
    retractions = forget_claims(*cue, turn, context, rules);
    sentence.resize(static_cast<std::size_t>(cue->groups[0].data() - sentence.data()));
  }

  const std::vector<ClaimDraft> drafts = drafts_in(speech, turn, context, rules);
  std::vector<Claim> claims;
  if (drafts.size() > kMaxClaims) return claims;
  for (const ClaimDraft& draft : drafts) {
    Claim claim = claim_of(draft, turn, rules);
    const bool is_duplicate =
        std::ranges::any_of(claims, [&](const Claim& other) { return other.memory.id == claim.memory.id; });
    if (!is_duplicate && !claim.memory.text.empty() && !contains(claim.memory.text, "[REDACTED]"))
      claims.push_back(std::move(claim));
  }
  merge_retractions(claims);
  if (!turn.unattended && !context.in_role_play && !speech.role_play) add_corrections(turn, rules, claims);
  claims.insert(claims.end(), retractions.begin(), retractions.end());
  std::erase_if(claims, [](const Claim& claim) {
    return claim.origin == Claim::Origin::kForgetRequest && claim.relations.ends.empty();
  });
  return claims;
}

bool opens_role_play(const Turn& turn, const Rulebook& rules) {
  return rules["role-play"].matches(clip(turn.user, 2000)) && own_words(turn, rules).role_play &&
         rules["lasting-role"].matches(clip(turn.user, 2000));
}

}  // namespace om::extract

#include "common/extract/claims/extract.h"

#include <algorithm>

#include "common/base/text/terms.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/solutions.h"
#include "common/extract/claims/statements.h"

namespace om::extract {
namespace {

// No one says more that lasts in one message; it is a pasted profile or rule book.
constexpr std::size_t kMostClaims = 12;

// Whether the two have a word in common, as "no longer uses yarn" and "uses bun" do.
bool are_of_one_matter(const Claim& retraction, const Claim& other) {
  Stemmer stemmer;
  const std::vector<std::string> terms = stemmer.terms(statement_of(other.memory));
  return std::ranges::find_first_of(terms, stemmer.terms(statement_of(retraction.memory))) != terms.end();
}

// "We dropped yarn, always use bun" is one memory, which ends the one about yarn. Beside a fact of another
// matter a retraction only ends: forgetting that fact would take all that it superseded with it.
void fold_retractions(std::vector<Claim>& claims) {
  const auto retracts = [](const Claim& claim) {
    return claim.relations.retracts || claim.origin == Claim::Origin::kForgetting;
  };
  for (std::size_t at = claims.size(); at-- > 0;) {
    Claim& retraction = claims[at];
    const auto is_beside = [&](const Claim& other) {
      return !retracts(other) && other.memory.status == Status::kActive &&
             other.memory.project == retraction.memory.project;
    };
    if (!retracts(retraction) || retraction.memory.status != Status::kActive ||
        std::ranges::none_of(claims, is_beside))
      continue;
    const auto heir = std::ranges::find_if(
        claims, [&](const Claim& other) { return is_beside(other) && are_of_one_matter(retraction, other); });
    if (heir == claims.end()) {
      retraction.origin = Claim::Origin::kForgetting;
      retraction.relations.holds.clear();
      continue;
    }
    for (const Link& link : retraction.relations.ends) heir->relations.ends.push_back(link);
    claims.erase(claims.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

// "Forget that" takes back the turn before; "forget that I live in Oslo" and "forget what I said about Oslo"
// name what they mean. The claims are one for the project and one for everywhere.
std::vector<Claim> forgettings(const Match& cue, const Turn& turn, const Context& context,
                               const Rulebook& rules) {
  const std::string named = cue.result();
  std::vector<Link> ends;
  if (named.empty() && !context.earlier.empty()) {
    ends.push_back(link_to_turn(context.earlier.back().source, context.earlier.back().id));
  }
  const std::vector<Finding> meant = find_statements({.sentences = {named}}, turn, rules);
  for (const Finding& finding : meant)
    ends.push_back(link_to_memory(claim_of(finding, turn, rules).memory.id));

  // Of a whole statement, only the last word says what is meant: "I live in Rome" is not about living.
  const std::string subject = meant.empty() ? named : named.substr(named.rfind(' ') + 1);
  std::vector<Claim> claims;
  for (const bool about_project : {false, true}) {
    if (about_project && turn.project.empty()) break;
    const Finding finding{.statement = "no longer has " + subject,
                          .about_project = about_project,
                          .only_ends = true,
                          .rule = cue.rule};
    Claim& claim = claims.emplace_back(claim_of(finding, turn, rules));
    claim.relations.ends.insert(claim.relations.ends.end(), ends.begin(), ends.end());
  }
  return claims;
}

std::vector<Finding> findings_in(const Speech& speech, const Turn& turn, const Context& context,
                                 const Rulebook& rules) {
  std::vector<Finding> findings = find_statements(speech, turn, rules);
  if (auto solution = find_solution(speech, turn, context.earlier, rules))
    findings.push_back(std::move(*solution));

  // A script's prompt, or a character's line, says nothing of who the user is.
  if (turn.unattended || context.in_role_play) {
    std::erase_if(findings, [&](const Finding& finding) {
      return !finding.about_project || !finding.is_sure || !is_at_work(turn, rules);
    });
  }
  return findings;
}

}  // namespace

std::vector<Claim> extract(const Turn& turn, const Context& context, const Rulebook& rules) {
  Speech speech = own_words(turn, rules);
  std::vector<Claim> taken_back;
  for (std::string& sentence : speech.sentences) {
    const auto cue = rules["forget"].first(sentence);
    if (!cue) continue;
    taken_back = forgettings(*cue, turn, context, rules);
    sentence.resize(static_cast<std::size_t>(cue->groups[0].data() - sentence.data()));
  }

  const std::vector<Finding> findings = findings_in(speech, turn, context, rules);
  std::vector<Claim> claims;
  if (findings.size() > kMostClaims) return claims;
  for (const Finding& finding : findings) {
    Claim claim = claim_of(finding, turn, rules);
    const bool twin =
        std::ranges::any_of(claims, [&](const Claim& other) { return other.memory.id == claim.memory.id; });
    if (!twin && !claim.memory.text.empty() && !contains(claim.memory.text, "[REDACTED]"))
      claims.push_back(std::move(claim));
  }
  fold_retractions(claims);
  claims.insert(claims.end(), taken_back.begin(), taken_back.end());
  std::erase_if(claims, [](const Claim& claim) {
    return claim.origin == Claim::Origin::kForgetting && claim.relations.ends.empty();
  });
  return claims;
}

bool opens_role_play(const Turn& turn, const Rulebook& rules) {
  return rules["role-play"].matches(clip(turn.user, 2000)) && own_words(turn, rules).role_play &&
         rules["lasting-role"].matches(clip(turn.user, 2000));
}

}  // namespace om::extract

#include "common/extract/extract.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/hash.h"
#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/extract/classifier.h"
#include "common/extract/exchanges.h"
#include "common/extract/prose.h"
#include "common/extract/restate.h"
#include "common/extract/solutions.h"
#include "common/extract/statements.h"
#include "common/text/terms.h"

namespace om {
namespace {

// No one says more that lasts in one message; it is a pasted profile or rule book.
constexpr std::size_t kMostClaims = 12;
constexpr std::size_t kLongestQuote = 400;

Memory in_scope_of(const Turn& turn, bool about_project) {
  return {.project = about_project ? turn.project : "",
          .repo = about_project ? turn.repo : "",
          .profile = turn.profile};
}

Claim claim_of(const Finding& finding, const Turn& turn, const Rulebook& rules) {
  Memory memory = in_scope_of(turn, finding.about_project);
  memory.text = finish_sentence(project_lead(memory), finding.statement, rules);
  memory.category = finding.category;
  memory.confidence = finding.confidence;
  memory.by = Author::kRules;
  memory.id = memory_id(memory);
  memory.entities = entities_of(memory, rules);
  const std::string_view quote = std::string_view(finding.quote).substr(0, finding.quote.find(kOmitted));
  memory.evidence.push_back({turn.id, turn.source, turn.time, std::string(trim(clip(quote, kLongestQuote)))});

  Claim claim{.origin = finding.only_ends ? Claim::Origin::kForgetting : Claim::Origin::kTurn,
              .time = turn.time.value_or(Time()),
              .relations = relations_of(memory, finding.novelty, rules),
              .rule = fmt::format("{}:{}", Path(finding.rule->file).filename().string(), finding.rule->line),
              .prompt = to_hex(hash(to_lower(squeeze(turn.user)))),
              .conversation = turn.conversation};
  if (finding.only_ends) {
    claim.relations.holds.clear();
  } else {
    claim.relations.holds.push_back(link_to_turn(turn.source, turn.id));
    claim.relations.holds.push_back(link_to_memory(memory.id));
  }
  claim.memory = std::move(memory);
  return claim;
}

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
      return !retracts(other) && other.memory.project == retraction.memory.project;
    };
    if (!retracts(retraction) || std::ranges::none_of(claims, is_beside)) continue;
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
  const std::size_t room = room_after(project_lead(in_scope_of(turn, true)));
  auto found = find_solution(speech, turn, context.earlier, room, rules);
  std::vector<Finding> findings = find_statements(speech, turn, rules);
  if (!findings.empty() && !is_at_work(turn, rules)) {
    // The quoted lines of a scene give it away.
    const std::string words =
        speech.has_pasted_text ? std::string(clip(turn.user, 2000)) : join(speech.sentences, " ");
    if (sounds_like_role_play(words, rules)) findings.clear();
  }
  // The description of a fault is no fact about the project.
  if (found)
    std::erase_if(findings,
                  [](const Finding& other) { return other.about_project && other.confidence < 0.8; });
  if (found && found->quote == join(speech.sentences, " ") && found->rule->has("own")) findings.clear();
  if (!found && !context.earlier.empty()) found = find_accepted_plan(speech, context.earlier.back(), rules);
  if (!found) found = find_result(speech, turn, rules);
  if (found) findings.push_back(std::move(*found));

  // A script's prompt, or a character's line, says nothing of who the user is.
  if (turn.unattended || context.in_role_play) {
    std::erase_if(findings,
                  [&](const Finding& finding) { return !finding.about_project || !is_at_work(turn, rules); });
  }
  return findings;
}

}  // namespace

std::vector<Claim> extract(const Turn& turn, const Context& context, const Rulebook& rules) {
  Speech speech = own_words(turn.user, rules);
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
  return rules["role-play"].matches(clip(turn.user, 2000)) && own_words(turn.user, rules).role_play &&
         rules["lasting-role"].matches(clip(turn.user, 2000));
}

}  // namespace om

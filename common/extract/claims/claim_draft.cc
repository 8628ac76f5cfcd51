#include "common/extract/claims/claim_draft.h"

#include <fmt/core.h>

#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/clauses.h"
#include "common/extract/claims/entities.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/wording.h"

namespace om::extract {
namespace {

constexpr std::size_t kLongestQuote = 400;

Memory in_scope_of(const Turn& turn, bool about_project) {
  return {.project = about_project ? turn.project : "",
          .repo = about_project ? turn.repo : "",
          .profile = turn.profile};
}

}  // namespace

bool is_coding_turn(const Turn& turn, const Rulebook& rules) {
  return !turn.project.empty() || !turn.repo.empty() || rules.list("coding-agent").contains(turn.source);
}

Memory memory_of(const ClaimDraft& draft, const Turn& turn, const Rulebook& rules) {
  Memory memory = in_scope_of(turn, draft.about_project);
  memory.text = finish_sentence(project_prefix(memory), draft.statement, rules);
  memory.category = draft.category;
  memory.status = draft.is_sure ? Status::kActive : Status::kSuggested;
  memory.confidence = draft.confidence;
  memory.by = Author::kRules;
  memory.id = memory_id(memory);
  memory.entities = entities_of(memory, rules);
  const std::string_view quote = std::string_view(draft.quote).substr(0, draft.quote.find(kOmitted));
  memory.evidence.push_back({turn.id, turn.source, turn.time, std::string(trim(clip(quote, kLongestQuote)))});
  return memory;
}

std::vector<std::string> ids_of_clauses(const std::string& words, const Turn& turn, const Rulebook& rules) {
  std::vector<std::string> sentences;
  for (const std::string_view sentence : sentences_of(words)) sentences.emplace_back(sentence);
  std::set<std::string> ids;
  for (const Clause& clause : clauses_of(sentences, rules)) {
    std::vector<std::string> wordings{clause.text};
    if (const auto fact = rules["fact"].first(clause.text)) wordings.push_back(fact->result());
    for (const std::string& wording : wordings) {
      if (!contains(wording, " ")) continue;
      for (const bool about_project : {false, true}) {
        Memory memory = in_scope_of(turn, about_project);
        memory.text = wording;
        ids.insert(memory_id(memory));
      }
    }
  }
  return {ids.begin(), ids.end()};
}

Claim claim_of(const ClaimDraft& draft, const Turn& turn, const Rulebook& rules) {
  Claim claim{.memory = memory_of(draft, turn, rules),
              .origin = draft.only_ends ? Claim::Origin::kForgetRequest : Claim::Origin::kTurn,
              .time = turn.time.value_or(Time()),
              .rule = fmt::format("{}:{}", Path(draft.rule->file).filename().string(), draft.rule->line),
              .is_by_users_rule = draft.rule->own,
              .prompt = to_hex(hash(to_lower(squeeze(turn.user)))),
              .conversation = turn.conversation};
  Memory meant = claim.memory;
  if (!draft.plain.empty()) meant.text = draft.plain;
  claim.relations = relations_of(meant, draft.novelty, rules);
  std::vector<Link>& holds = claim.relations.holds;
  if (draft.only_ends) {
    holds.clear();
    return claim;
  }
  holds.push_back(link_to_turn(turn.source, turn.id));
  holds.push_back(link_to_memory(claim.memory.id));
  if (is_quotation(claim.memory)) {
    for (const std::string& id : ids_of_clauses(draft.quote, turn, rules)) {
      if (id != claim.memory.id) holds.push_back(link_to_memory(id));
    }
  }
  return claim;
}

}  // namespace om::extract

#include "common/memory/cortex/derive.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "common/memory/cortex/authority.h"
#include "common/memory/cortex/differing_evidence.h"
#include "common/memory/cortex/revision.h"
#include "common/store/records/future_dates.h"
#include "common/store/records/proposal.h"

namespace om::memory {
namespace {

using ClaimList = std::vector<const extract::Claim*>;

// Each confirmation multiplies (1 - confidence) by this.
constexpr double kDoubtLeft = 0.6;
// The same prompt sent again within this time counts as a retry, even in another conversation.
constexpr std::chrono::hours kRetry{1};
// To count as said on another day, the UTC date must differ and this much time must have passed.
constexpr std::chrono::hours kMinGapBetweenDays{8};

bool from_journal(const extract::Claim* claim) { return claim->origin == extract::Claim::Origin::kJournal; }

bool is_suggestion(const extract::Claim* claim) { return claim->memory.status == Status::kSuggested; }

// Whether the memory is more than a suggestion: a judge is sure of it, the user has kept, reworded or pinned
// it, or the user said it, other than as a correction, on two different days. Unlike is_kept(), this is not
// undone when an assistant rewords the memory.
bool is_accepted(const ClaimList& own, const std::vector<Edit>& edits) {
  const auto keeps = [](const Edit& edit) {
    return edit.by == Author::kUser && (edit.status == Status::kActive || edit.text || edit.pinned == true);
  };
  if (!std::ranges::all_of(own, is_suggestion) || std::ranges::any_of(edits, keeps)) return true;
  const auto is_said = [](const extract::Claim* claim) {
    return claim->is_from_turn() && !is_by_assistant(*claim) && !claim->is_correction;
  };
  const auto first = std::ranges::find_if(own, is_said);
  return std::any_of(first, own.end(), [&](const extract::Claim* again) {
    return is_said(again) && again->time <= latest_valid_time() &&
           again->time - (*first)->time >= kMinGapBetweenDays &&
           format_date(again->time) != format_date((*first)->time);
  });
}

// Whether the claims are corrections from only one conversation.
bool is_lone_correction(const ClaimList& own) {
  const extract::Claim& first = *own.front();
  return std::ranges::all_of(own, [&](const extract::Claim* claim) {
    return claim->is_correction && claim->conversation == first.conversation &&
           (!claim->conversation.empty() || claim->prompt == first.prompt);
  });
}

// Whether the user retracted the claim with "forget that". It is then treated as never said.
bool is_retracted(const extract::Claim& claim, ClaimIndex& claims) {
  const auto takes_back = [&](const extract::Claim* later) {
    return later->origin == extract::Claim::Origin::kForgetRequest && later->time > claim.time;
  };
  return std::ranges::any_of(claim.relations.holds, [&](const extract::Link& link) {
    return is_direct(link) && std::ranges::any_of(claims.ending(claim, link), takes_back);
  });
}

// Caches facts about the memories whose claims end other claims. Computing them reads all of a memory's
// claims, and two facts may supersede each other many times.
class EnderCache {
 public:
  struct Info {
    bool is_accepted = false;
    std::string replacement;
  };

  const Info& info_of(const std::string& id, ClaimIndex& claims) {
    const auto [known, is_new] = infos_.try_emplace(id);
    if (is_new)
      known->second = {is_accepted(claims.about(id), claims.edits_of(id)), replacement_of(id, claims)};
    return known->second;
  }

 private:
  std::map<std::string, Info> infos_;
};

bool may_end(const extract::Claim& claim, const extract::Claim& other, EnderCache& ender_cache,
             ClaimIndex& claims) {
  if (is_retracted(claim, claims)) return false;
  // An assistant may supersede a memory that the user has kept, but may not simply retract it.
  if (claim.origin == extract::Claim::Origin::kForgetRequest && is_saved_by_assistant(claim))
    return !is_kept(claims.edits_of(other.memory.id));
  if (is_by_assistant(claim) && is_instruction(extract::statement_of(claim.memory), claims.rules()))
    // If the user confirmed it in a chat, that turn's own claim ends the other one.
    return is_kept(claims.edits_of(claim.memory.id));
  return !is_suggestion(&claim) || ender_cache.info_of(claim.memory.id, claims).is_accepted;
}

// Returns the claim that supplies the memory's text: the latest journal claim of the highest-ranking author,
// or else the first claim that is not a suggestion, or the correction that reads most like a rule.
const extract::Claim& leading_claim(const ClaimList& own) {
  const auto sure = std::ranges::find_if_not(own, is_suggestion);
  const extract::Claim* best = sure != own.end() ? *sure : own.front();
  for (const extract::Claim* claim : own) {
    if (claim->is_correction && best->is_correction && claim->memory.confidence > best->memory.confidence)
      best = claim;
    if (from_journal(claim) && (!from_journal(best) || claim->memory.by >= best->memory.by)) best = claim;
  }
  return *best;
}

bool contradicts(const extract::Claim& later, const extract::Claim& earlier, const extract::Link& held) {
  if (later.memory.id == earlier.memory.id) return false;
  return std::ranges::any_of(later.relations.ends, [&](const extract::Link& link) {
    return link.key == held.key && (link.value.empty() || link.value != held.value);
  });
}

// Returns the first claim between `time` and `until` that ends one of `own`. "Forget that" ranks before a
// correction with the same time. A claim dated in the future cannot end one dated in the past, unless it is a
// "forget that".
const extract::Claim* first_ender(const ClaimList& own, Time time, Time until, EnderCache& ender_cache,
                                  ClaimIndex& claims) {
  const Time limit = time > latest_valid_time() ? Time::max() : latest_valid_time();
  const auto rank = [](const extract::Claim* claim) {
    return std::tuple(claim->time, claim->relations.retracts,
                      claim->origin != extract::Claim::Origin::kForgetRequest,
                      std::string_view(claim->memory.id));
  };
  const extract::Claim* first = nullptr;
  for (const extract::Claim* claim : own) {
    for (const extract::Link& link : claim->relations.holds) {
      const ClaimList& enders = claims.ending(*claim, link);
      auto ender = std::ranges::upper_bound(enders, time, {}, &extract::Claim::time);
      for (; ender != enders.end() && (*ender)->time < until &&
             (first == nullptr || (*ender)->time <= first->time);
           ++ender) {
        if ((*ender)->time > limit && (*ender)->origin != extract::Claim::Origin::kForgetRequest) continue;
        if (contradicts(**ender, *claim, link) && (first == nullptr || rank(*ender) < rank(first)) &&
            may_end(**ender, *claim, ender_cache, claims))
          first = *ender;
      }
    }
  }
  return first;
}

// Returns an ending found through embeddings. It applies while the superseding memory exists, unless that one
// was later superseded by this one.
std::optional<Ending> ending_from_embeddings(const std::vector<Edit>& edits, Time after, Time until,
                                             ClaimIndex& claims) {
  for (const Edit& edit : edits) {
    if (edit.superseded_by.empty() || edit.time <= after || edit.time >= until) continue;
    const auto turns_back = [&](const Edit& other) {
      return other.superseded_by == edit.memory && other.time >= edit.time;
    };
    if (!claims.about(edit.superseded_by).empty() &&
        std::ranges::none_of(claims.edits_of(edit.superseded_by), turns_back))
      return Ending{edit.time, edit.superseded_by};
  }
  return std::nullopt;
}

// For each time that the fact was stated, returns the first claim that contradicts it before it is stated
// again.
std::vector<Ending> endings_of(const ClaimList& own, const std::vector<Edit>& edits, ClaimIndex& claims) {
  std::map<Time, ClaimList> said;
  for (const extract::Claim* claim : own) said[claim->time].push_back(claim);
  for (const Edit& edit : edits) {
    if (edit.status == Status::kActive) said[edit.time].push_back(own.back());
  }
  std::vector<Ending> endings;
  EnderCache ender_cache;
  for (auto occasion = said.begin(); occasion != said.end(); ++occasion) {
    const auto next = std::next(occasion);
    const Time until = next == said.end() ? Time::max() : next->first;
    if (const extract::Claim* ender =
            first_ender(occasion->second, occasion->first, until, ender_cache, claims)) {
      std::string by = ender_cache.info_of(ender->memory.id, claims).replacement;
      if (by.empty() && ender->origin != extract::Claim::Origin::kForgetRequest) by = ender->memory.id;
      if (by != own.front()->memory.id) endings.push_back({ender->time, std::move(by)});
    } else if (auto ending = ending_from_embeddings(edits, occasion->first, until, claims)) {
      endings.push_back(std::move(*ending));
    }
  }
  return endings;
}

// Returns the claims that may supply the memory's text. The user's claims are preferred to an assistant's,
// unless an edit reworded or moved the memory, or the assistant restated it after it had ended.
ClaimList wording_candidates(const ClaimList& own, const std::vector<Edit>& edits, ClaimIndex& claims) {
  ClaimList users = own;
  std::erase_if(users, [](const extract::Claim* claim) { return is_by_assistant(*claim); });
  const auto rewords = [](const Edit& edit) { return edit.text || edit.project; };
  if (users.empty() || users.size() == own.size() || std::ranges::any_of(edits, rewords)) return own;
  const auto came_between = [&](const Ending& ending) {
    return ending.time > users.back()->time && ending.time < own.back()->time;
  };
  return std::ranges::any_of(endings_of(own, edits, claims), came_between) ? own : users;
}

// Discards an assistant's rewording once the user has stated the fact again in a chat.
void drop_overruled_wordings(ClaimList& own, std::vector<Edit>& edits) {
  if (is_kept(edits)) return;
  const auto is_overruled = [&](Time time) {
    return std::ranges::any_of(own, [&](const extract::Claim* claim) { return is_said_after(*claim, time); });
  };
  std::set<Time> times;
  for (const Edit& edit : edits) {
    if (edit.by == Author::kAssistant && edit.text && is_overruled(edit.time)) times.insert(edit.time);
  }
  std::erase_if(edits,
                [&](const Edit& edit) { return edit.by == Author::kAssistant && times.contains(edit.time); });
  std::erase_if(own, [&](const extract::Claim* claim) {
    return is_saved_by_assistant(*claim) && times.contains(claim->time);
  });
}

// Whether the retraction has ended an earlier claim. "No longer uses Redis" is not worth keeping once it has
// ended "Uses Redis".
bool has_ended_another(const extract::Claim& retraction, ClaimIndex& claims) {
  return std::ranges::any_of(retraction.relations.ends, [&](const extract::Link& link) {
    return std::ranges::any_of(claims.holding(retraction, link), [&](const extract::Claim* holder) {
      return holder->time < retraction.time && holder->memory.id != retraction.memory.id;
    });
  });
}

// Fills in the evidence, and returns on how many separate occasions the fact was said in a turn.
int gather_evidence(const ClaimList& own, Memory& memory) {
  memory.evidence.clear();
  std::set<std::tuple<std::string_view, std::string_view, std::string_view, Time>> known;
  std::map<std::string_view, const extract::Claim*> by_prompt;
  int occasions = 0;
  for (const extract::Claim* claim : own) {
    if (!from_journal(claim)) {
      const extract::Claim* before = std::exchange(by_prompt[claim->prompt], claim);
      const auto ending = std::ranges::upper_bound(
          memory.ended, before != nullptr ? before->time : Time::max(), {}, &Ending::time);
      const bool ended_since = ending != memory.ended.end() && ending->time < claim->time;
      const bool repeats = before != nullptr && !ended_since;
      const bool soon = repeats && claim->time - before->time < kRetry;
      if (repeats && before->conversation == claim->conversation && (soon || !claim->conversation.empty()))
        continue;
      if (!soon && !differs(*claim, memory)) ++occasions;
    }
    for (const Evidence& evidence : claim->memory.evidence) {
      const std::string_view quote = evidence.turn.empty() ? evidence.quote : std::string_view();
      // Evidence from a forgotten turn has only a time.
      const Time time = evidence.turn.empty() && quote.empty() ? evidence.time.value_or(Time()) : Time();
      if (known.emplace(evidence.source, evidence.turn, quote, time).second)
        memory.evidence.push_back(evidence);
    }
  }
  std::ranges::stable_sort(memory.evidence, {}, &Evidence::time);
  mark_differing_evidence(own, memory);
  return occasions;
}

void apply_fields(const Edit& edit, Memory& memory) {
  if (edit.text) {
    memory.text = *edit.text;
    memory.by = std::max(memory.by, edit.by);
  }
  if (edit.project && *edit.project != memory.project) {
    memory.project = *edit.project;
    memory.repo.clear();
  }
  memory.category = edit.category.value_or(memory.category);
  memory.pinned = edit.pinned.value_or(memory.pinned);
}

// Returns the claims that are not dated in the future, or all of them if every one is.
ClaimList without_future_dates(const ClaimList& own) {
  const auto ahead = std::ranges::upper_bound(own, latest_valid_time(), {}, &extract::Claim::time);
  return {own.begin(), ahead == own.begin() ? own.end() : ahead};
}

// Whether the memory restates an archived or retracted fact. False if the user wrote, pinned or set the
// status of this memory.
bool is_suppressed(const ClaimList& own, const std::vector<Edit>& edits, ClaimIndex& claims,
                   const Memory& memory) {
  const auto sets_status = [](const Edit& edit) { return edit.status && edit.by == Author::kUser; };
  if (is_users_own(memory) || std::ranges::any_of(edits, sets_status)) return false;
  Time said = Time::min();
  for (const extract::Claim* claim : own) {
    if (claim->memory.by != Author::kImport && claim->time <= latest_valid_time()) said = claim->time;
  }
  return claims.suppressed_facts().covers(memory, said);
}

void decide_status(const ClaimList& own, const std::vector<Edit>& edits, ClaimIndex& claims, Memory& memory) {
  EnderCache ender_cache;
  const extract::Claim& last = *own.back();
  const auto last_status =
      std::find_if(edits.rbegin(), edits.rend(), [](const Edit& edit) { return edit.status.has_value(); });
  const bool restored = last_status != edits.rend() && last_status->status == Status::kActive;
  const Time affirmed = restored ? std::max(last.time, last_status->time) : last.time;

  // An imported memory may already be superseded or archived.
  memory.status = restored || is_suggestion(&last) ? Status::kActive : last.memory.status;
  memory.superseded_by = restored ? "" : last.memory.superseded_by;
  if (!is_users_own(memory)) {
    if (memory.ended.empty() || memory.ended.back().time <= affirmed) {
      for (Ending& ending : endings_of(own, edits, claims)) {
        if (memory.ended.empty() || ending.time > memory.ended.back().time)
          memory.ended.push_back(std::move(ending));
      }
    }
    if (!memory.ended.empty() && memory.ended.back().time > affirmed) {
      memory.superseded_by = memory.ended.back().by;
      memory.status = memory.superseded_by.empty() ? Status::kArchived : Status::kSuperseded;
    } else if (last.relations.retracts && !restored && has_ended_another(last, claims)) {
      memory.status = Status::kArchived;
    } else if (const extract::Claim* ender =
                   last.time > latest_valid_time() && !restored
                       ? first_ender(own, Time::min(), latest_valid_time(), ender_cache, claims)
                       : nullptr) {
      // The memory is dated in the future, so any contradicting claim with a plausible date wins.
      memory.superseded_by = ender->origin == extract::Claim::Origin::kForgetRequest ? "" : ender->memory.id;
      memory.status = memory.superseded_by.empty() ? Status::kArchived : Status::kSuperseded;
    }
  }

  if (last_status == edits.rend() || restored) return;
  const auto asks_again = [&](const extract::Claim* claim) { return undoes(*claim, *last_status); };
  if (std::ranges::none_of(own, asks_again)) memory.status = Status::kArchived;
}

}  // namespace

std::optional<Derived> derive(const std::string& id, ClaimIndex& claims) {
  ClaimList own = claims.about(id);
  std::erase_if(own, [](const extract::Claim* claim) {
    return claim->origin == extract::Claim::Origin::kForgetRequest;
  });
  if (own.empty()) return std::nullopt;
  std::vector<Edit> edits = claims.edits_of(id);
  if (is_lone_correction(own) && !is_accepted(own, edits)) return std::nullopt;
  if (!replacement_of(id, claims).empty()) return std::nullopt;
  for (Edit& edit : inherited_edits(own, claims))
    edits.insert(std::ranges::upper_bound(edits, edit.time, {}, &Edit::time), std::move(edit));
  drop_overruled_wordings(own, edits);
  const extract::Claim& lead = leading_claim(wording_candidates(own, edits, claims));

  Memory memory = lead.memory;
  std::erase_if(memory.extra, [](const ExtraField& field) { return field.name == kProposalField; });
  for (const extract::Claim* claim : own) {
    if (claim->time > lead.time && differs(*claim, lead.memory)) continue;
    const Time created = claim->memory.created.value_or(claim->time);
    memory.created = std::min(memory.created.value_or(created), created);
    memory.updated = std::max({memory.updated.value_or(created), created, claim->time});
  }
  for (const Edit& edit : edits) {
    // A later journal memory is a complete new version, which already includes or reverts the edit.
    if (!from_journal(&lead) || edit.time >= lead.time || memory.by != Author::kUser)
      apply_fields(edit, memory);
    if (edit.superseded_by.empty()) memory.updated = std::max(*memory.updated, edit.time);
  }
  if (memory.project == lead.memory.project) memory.repo = lead.memory.repo;
  decide_status(without_future_dates(own), edits, claims, memory);
  mark_voice(memory, lead);
  if (!is_accepted(own, edits) || is_unconfirmed_instruction(memory, own, edits, claims.rules())) {
    // A superseded suggestion was never treated as true, so it is not kept as history. A retracted one is
    // kept as archived, so that its turn is not quoted to assistants.
    if (memory.status == Status::kSuperseded) return std::nullopt;
    if (memory.status == Status::kActive) memory.status = Status::kSuggested;
  }
  if ((memory.status == Status::kActive || memory.status == Status::kSuggested) &&
      is_suppressed(own, edits, claims, memory))
    memory.status = Status::kArchived;

  const int occasions = gather_evidence(own, memory);
  const int confirmations = from_journal(&lead) && memory.by != Author::kRules ? occasions : occasions - 1;
  // Repeats that leave it a suggestion are corrections or from one day, so they mostly belong to one task.
  if (confirmations > 0 && is_accepted(own, edits) && memory.confidence < 0.99) {
    const double doubt = (1 - memory.confidence) * std::pow(kDoubtLeft, confirmations);
    memory.confidence = std::min(0.99, std::round(100 * (1 - doubt)) / 100);
  }
  return Derived{std::move(memory), lead.rule};
}

}  // namespace om::memory

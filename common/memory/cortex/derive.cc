#include "common/memory/cortex/derive.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "common/memory/cortex/authority.h"
#include "common/memory/cortex/revision.h"
#include "common/store/records/future_dates.h"
#include "common/store/records/proposal.h"

namespace om::memory {
namespace {

using ClaimList = std::vector<const extract::Claim*>;

// Each confirmation leaves this much of the doubt.
constexpr double kDoubtLeft = 0.6;
// The same prompt within this time is a retry, wherever it is sent.
constexpr std::chrono::hours kRetry{1};
// Midnight in UTC is no new day for most people, so some hours must pass as well.
constexpr std::chrono::hours kOvernight{8};

bool from_journal(const extract::Claim* claim) { return claim->origin == extract::Claim::Origin::kJournal; }

bool is_suggestion(const extract::Claim* claim) { return claim->memory.status == Status::kSuggested; }

// Whether it is more than a suggestion: some judge is sure of it, the user has kept it, or they have said it
// on two days.
bool is_accepted(const ClaimList& own, const std::vector<Edit>& edits) {
  const auto keeps = [](const Edit& edit) {
    return edit.by == Author::kUser && (edit.status == Status::kActive || edit.text || edit.pinned == true);
  };
  if (!std::ranges::all_of(own, is_suggestion) || std::ranges::any_of(edits, keeps)) return true;
  const auto is_said = [](const extract::Claim* claim) {
    return claim->is_of_a_turn() && !is_by_assistant(*claim);
  };
  const auto first = std::ranges::find_if(own, is_said);
  return std::any_of(first, own.end(), [&](const extract::Claim* again) {
    return is_said(again) && again->time <= latest_valid_time() &&
           again->time - (*first)->time >= kOvernight &&
           format_date(again->time) != format_date((*first)->time);
  });
}

// By "forget that". It is then as if it had not been said.
bool is_taken_back(const extract::Claim& claim, Claims& claims) {
  const auto takes_back = [&](const extract::Claim* later) {
    return later->origin == extract::Claim::Origin::kForgetting && later->time > claim.time;
  };
  return std::ranges::any_of(claim.relations.holds, [&](const extract::Link& link) {
    return is_direct(link) && std::ranges::any_of(claims.ending(claim, link), takes_back);
  });
}

// What is asked about the memory of a claim that ends another. Each answer takes all of that memory's claims,
// and two facts may take turns many times.
class Rivals {
 public:
  struct Standing {
    bool is_accepted = false;
    std::string replacement;
  };

  const Standing& standing_of(const std::string& id, Claims& claims) {
    const auto [known, is_new] = standings_.try_emplace(id);
    if (is_new)
      known->second = {is_accepted(claims.about(id), claims.edits_of(id)), replacement_of(id, claims)};
    return known->second;
  }

 private:
  std::map<std::string, Standing> standings_;
};

bool may_end(const extract::Claim& claim, const extract::Claim& other, Rivals& rivals, Claims& claims) {
  if (is_taken_back(claim, claims)) return false;
  // An assistant may bring news of what the user has kept, but not just take it away.
  if (claim.origin == extract::Claim::Origin::kForgetting && is_saved_by_assistant(claim))
    return !is_kept(claims.edits_of(other.memory.id));
  if (is_by_assistant(claim) && is_order(extract::statement_of(claim.memory), claims.rules()))
    return is_kept(claims.edits_of(claim.memory.id));  // Words that back it do their own ending.
  return !is_suggestion(&claim) || rivals.standing_of(claim.memory.id, claims).is_accepted;
}

// The wording with most authority: of the journal's the latest, of the turns' the first that is sure.
const extract::Claim& leading(const ClaimList& own) {
  const auto sure = std::ranges::find_if_not(own, is_suggestion);
  const extract::Claim* best = sure != own.end() ? *sure : own.front();
  for (const extract::Claim* claim : own) {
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

// The first claim between two times that ends one of `own`. "Forget that" goes before a correction in the
// same breath, and it alone may end from the future what is of the past.
const extract::Claim* first_ender(const ClaimList& own, Time time, Time until, Rivals& rivals,
                                  Claims& claims) {
  const Time limit = time > latest_valid_time() ? Time::max() : latest_valid_time();
  const auto rank = [](const extract::Claim* claim) {
    return std::tuple(claim->time, claim->relations.retracts,
                      claim->origin != extract::Claim::Origin::kForgetting,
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
        if ((*ender)->time > limit && (*ender)->origin != extract::Claim::Origin::kForgetting) continue;
        if (contradicts(**ender, *claim, link) && (first == nullptr || rank(*ender) < rank(first)) &&
            may_end(**ender, *claim, rivals, claims))
          first = *ender;
      }
    }
  }
  return first;
}

// What embeddings have found holds while the other memory is there, unless it gave way in its turn.
std::optional<Ending> ending_by_meaning(const std::vector<Edit>& edits, Time after, Time until,
                                        Claims& claims) {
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

// Between each time that the fact was said and the next, the first claim against it.
std::vector<Ending> endings_of(const ClaimList& own, const std::vector<Edit>& edits, Claims& claims) {
  std::map<Time, ClaimList> said;
  for (const extract::Claim* claim : own) said[claim->time].push_back(claim);
  for (const Edit& edit : edits) {
    if (edit.status == Status::kActive) said[edit.time].push_back(own.back());
  }
  std::vector<Ending> endings;
  Rivals rivals;
  for (auto occasion = said.begin(); occasion != said.end(); ++occasion) {
    const auto next = std::next(occasion);
    const Time until = next == said.end() ? Time::max() : next->first;
    if (const extract::Claim* ender = first_ender(occasion->second, occasion->first, until, rivals, claims)) {
      std::string by = rivals.standing_of(ender->memory.id, claims).replacement;
      if (by.empty() && ender->origin != extract::Claim::Origin::kForgetting) by = ender->memory.id;
      if (by != own.front()->memory.id) endings.push_back({ender->time, std::move(by)});
    } else if (auto ending = ending_by_meaning(edits, occasion->first, until, claims)) {
      endings.push_back(std::move(*ending));
    }
  }
  return endings;
}

// An assistant's wording gives way to the user's words, unless it was asked to reword them, or has brought
// back what they no longer held.
ClaimList with_a_say(const ClaimList& own, const std::vector<Edit>& edits, Claims& claims) {
  ClaimList users = own;
  std::erase_if(users, [](const extract::Claim* claim) { return is_by_assistant(*claim); });
  const auto rewords = [](const Edit& edit) { return edit.text || edit.project; };
  if (users.empty() || users.size() == own.size() || std::ranges::any_of(edits, rewords)) return own;
  const auto came_between = [&](const Ending& ending) {
    return ending.time > users.back()->time && ending.time < own.back()->time;
  };
  return std::ranges::any_of(endings_of(own, edits, claims), came_between) ? own : users;
}

// An assistant's rewording lasts until the user says the fact again in their own way.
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

// "No longer uses Redis" has done its work once it has ended "Uses Redis".
bool has_ended_another(const extract::Claim& retraction, Claims& claims) {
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
      if (!soon) ++occasions;
    }
    for (const Evidence& evidence : claim->memory.evidence) {
      const std::string_view quote = evidence.turn.empty() ? evidence.quote : std::string_view();
      // Of a forgotten turn only the time is left.
      const Time time = evidence.turn.empty() && quote.empty() ? evidence.time.value_or(Time()) : Time();
      if (known.emplace(evidence.source, evidence.turn, quote, time).second)
        memory.evidence.push_back(evidence);
    }
  }
  std::ranges::stable_sort(memory.evidence, {}, &Evidence::time);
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

// A date in the future says nothing of when a thing was said, so such claims count only where there is no
// other.
ClaimList soundly_dated(const ClaimList& own) {
  const auto ahead = std::ranges::upper_bound(own, latest_valid_time(), {}, &extract::Claim::time);
  return {own.begin(), ahead == own.begin() ? own.end() : ahead};
}

// Whether it is a fact that the user wants away, in other words, and they have not asked for this wording.
bool is_silenced(const ClaimList& own, const std::vector<Edit>& edits, Claims& claims, const Memory& memory) {
  const auto sets_status = [](const Edit& edit) { return edit.status && edit.by == Author::kUser; };
  if (is_users_own(memory) || std::ranges::any_of(edits, sets_status)) return false;
  Time said = Time::min();
  for (const extract::Claim* claim : own) {
    if (claim->memory.by != Author::kImport && claim->time <= latest_valid_time()) said = claim->time;
  }
  return claims.silence().covers(memory, said);
}

void decide_status(const ClaimList& own, const std::vector<Edit>& edits, Claims& claims, Memory& memory) {
  Rivals rivals;
  const extract::Claim& last = *own.back();
  const auto last_status =
      std::find_if(edits.rbegin(), edits.rend(), [](const Edit& edit) { return edit.status.has_value(); });
  const bool restored = last_status != edits.rend() && last_status->status == Status::kActive;
  const Time affirmed = restored ? std::max(last.time, last_status->time) : last.time;

  // An import may come as history already.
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
                       ? first_ender(own, Time::min(), latest_valid_time(), rivals, claims)
                       : nullptr) {
      // Whatever contradicts it under a true date goes before it.
      memory.superseded_by = ender->origin == extract::Claim::Origin::kForgetting ? "" : ender->memory.id;
      memory.status = memory.superseded_by.empty() ? Status::kArchived : Status::kSuperseded;
    }
  }

  if (last_status == edits.rend() || restored) return;
  const auto asks_again = [&](const extract::Claim* claim) { return undoes(*claim, *last_status); };
  if (std::ranges::none_of(own, asks_again)) memory.status = Status::kArchived;
}

}  // namespace

std::optional<Derived> derive(const std::string& id, Claims& claims) {
  ClaimList own = claims.about(id);
  std::erase_if(
      own, [](const extract::Claim* claim) { return claim->origin == extract::Claim::Origin::kForgetting; });
  if (own.empty()) return std::nullopt;
  std::vector<Edit> edits = claims.edits_of(id);
  if (!replacement_of(id, claims).empty()) return std::nullopt;
  for (Edit& edit : inherited_edits(own, claims))
    edits.insert(std::ranges::upper_bound(edits, edit.time, {}, &Edit::time), std::move(edit));
  drop_overruled_wordings(own, edits);
  const extract::Claim& lead = leading(with_a_say(own, edits, claims));

  Memory memory = lead.memory;
  std::erase_if(memory.extra, [](const ExtraField& field) { return field.name == kProposalField; });
  for (const extract::Claim* claim : own) {
    const Time created = claim->memory.created.value_or(claim->time);
    memory.created = std::min(memory.created.value_or(created), created);
    memory.updated = std::max({memory.updated.value_or(created), created, claim->time});
  }
  for (const Edit& edit : edits) {
    // A later memory in the journal is a whole new version, in which the edit is already made or undone.
    if (!from_journal(&lead) || edit.time >= lead.time || memory.by != Author::kUser)
      apply_fields(edit, memory);
    if (edit.superseded_by.empty()) memory.updated = std::max(*memory.updated, edit.time);
  }
  if (memory.project == lead.memory.project) memory.repo = lead.memory.repo;
  decide_status(soundly_dated(own), edits, claims, memory);
  mark_voice(memory, lead);
  if (!is_accepted(own, edits) || is_unbacked_order(memory, own, edits, claims.rules())) {
    // A suggestion that was overtaken was never held true, so it is no history either. One that was taken
    // back stays, as archived, to tell what must not be quoted.
    if (memory.status == Status::kSuperseded) return std::nullopt;
    if (memory.status == Status::kActive) memory.status = Status::kSuggested;
  }
  if ((memory.status == Status::kActive || memory.status == Status::kSuggested) &&
      is_silenced(own, edits, claims, memory))
    memory.status = Status::kArchived;

  const int occasions = gather_evidence(own, memory);
  const int confirmations = from_journal(&lead) && memory.by != Author::kRules ? occasions : occasions - 1;
  if (confirmations > 0 && memory.confidence < 0.99) {
    const double doubt = (1 - memory.confidence) * std::pow(kDoubtLeft, confirmations);
    memory.confidence = std::min(0.99, std::round(100 * (1 - doubt)) / 100);
  }
  return Derived{std::move(memory), lead.rule};
}

}  // namespace om::memory

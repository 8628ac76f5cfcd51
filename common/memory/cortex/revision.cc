#include "common/memory/cortex/revision.h"

#include <algorithm>
#include <set>

#include "common/base/text/terms.h"
#include "common/base/util/strings.h"

namespace om::memory {
namespace {

// A few turns are enough to find a memory again, and an unwanted one may come from thousands.
constexpr std::size_t kMostAnchoringTurns = 8;

std::vector<const extract::Claim*> made_by_judges_from(const Evidence& evidence, ClaimIndex& claims) {
  std::vector<const extract::Claim*> made = claims.citing(evidence.source, evidence.turn);
  std::erase_if(made, [](const extract::Claim* claim) { return !claim->is_from_turn(); });
  return made;
}

std::set<std::string> terms_after(std::string_view lead, std::string_view text) {
  consume(text, lead);
  const std::vector<std::string> terms = Stemmer().terms(text);
  return {terms.begin(), terms.end()};
}

// Returns the fraction of the shorter text's terms that both texts share, plus 1 if they come from the same
// quote.
double similarity(const extract::Claim& claim, const Anchor& anchor, std::string_view old_quote) {
  const std::string lead = extract::project_prefix(claim.memory);
  const std::set<std::string> now = terms_after(lead, claim.memory.text);
  const std::set<std::string> then = terms_after(lead, anchor.text);
  const auto shared =
      std::ranges::count_if(now, [&](const std::string& term) { return then.contains(term); });
  const std::string_view quote = claim.memory.evidence.front().quote;
  const bool same_words = contains(quote, old_quote) || contains(old_quote, quote);
  const std::size_t shorter = std::max<std::size_t>(std::min(now.size(), then.size()), 1);
  return static_cast<double>(shared) / static_cast<double>(shorter) + (same_words ? 1 : 0);
}

// Returns the claim that the current rules make from the quote behind the edited memory. Returns null if the
// edited memory is still made from that turn, or if no claim is similar enough.
const extract::Claim* successor_of(const Edit& edit, const Evidence& evidence, ClaimIndex& claims) {
  constexpr double kLeastSimilarity = 0.5;
  const extract::Claim* successor = nullptr;
  double best = 0;
  for (const extract::Claim* claim : made_by_judges_from(evidence, claims)) {
    if (claim->memory.id == edit.memory) return nullptr;
    if (std::ranges::count(edit.anchor.beside, claim->memory.id) != 0) continue;
    if (const double score = similarity(*claim, edit.anchor, evidence.quote); score > best) {
      best = score;
      successor = claim;
    }
  }
  return best >= kLeastSimilarity ? successor : nullptr;
}

}  // namespace

std::optional<Edit> archiving_of(std::string_view id, ClaimIndex& claims) {
  std::vector<Edit> edits = claims.edits_of(id);
  std::erase_if(edits, [](const Edit& edit) { return !edit.status; });
  if (edits.empty() || edits.back().status != Status::kArchived) return std::nullopt;
  return std::move(edits.back());
}

Anchor anchor_of(const std::string& id, ClaimIndex& claims) {
  Anchor anchor;
  std::set<std::string> beside;
  for (const extract::Claim* claim : claims.about(id)) {
    if (!claim->is_from_turn() || anchor.evidence.size() == kMostAnchoringTurns) continue;
    if (anchor.text.empty()) anchor.text = claim->memory.text;
    const Evidence& evidence = anchor.evidence.emplace_back(claim->memory.evidence.front());
    for (const extract::Claim* other :
         claims.holding(*claim, extract::link_to_turn(evidence.source, evidence.turn)))
      beside.insert(other->memory.id);
  }
  beside.erase(id);
  anchor.beside.assign(beside.begin(), beside.end());
  return anchor;
}

std::string preserving_line(Memory memory, ClaimIndex& claims) {
  const std::vector<const extract::Claim*> own = claims.about(memory.id);
  if (!std::ranges::all_of(own, &extract::Claim::is_from_turn)) return {};
  // Date it by its last evidence, so that it does not supersede anything said since.
  if (!memory.evidence.empty() && memory.evidence.back().time) memory.updated = memory.evidence.back().time;
  memory.status = Status::kActive;
  memory.superseded_by.clear();
  memory.ended.clear();
  return to_json(memory) + '\n';
}

std::string journal_lines(Revision revision, ClaimIndex& claims) {
  Edit& edit = revision.edit;
  if (revision.result) {
    edit.created = revision.result->created;
  } else if (const auto own = claims.about(edit.memory); !own.empty() && !edit.created) {
    edit.created = own.front()->memory.created.value_or(own.front()->time);
  }
  if (edit.status && edit.anchor.evidence.empty()) edit.anchor = anchor_of(edit.memory, claims);

  if (revision.result)
    revision.result->extra.push_back({std::string(kEditTimeField), '"' + format_time(edit.time) + '"'});

  std::string lines;
  // A memory that was reworded, moved or pinned must survive even if future rules no longer extract it, so
  // journal the whole memory.
  if (revision.result && (edit.text || edit.project || edit.pinned.value_or(false))) {
    Memory& whole = *revision.result;
    if (edit.text) whole.by = std::max(whole.by, edit.by);
    if (edit.text) whole.entities.clear();
    whole.updated = edit.time;
    lines = to_json(whole) + '\n';
  } else if (revision.result && edit.by == Author::kUser && edit.status == Status::kActive) {
    lines = preserving_line(std::move(*revision.result), claims);
  }
  return lines + to_json(edit) + '\n';
}

std::vector<Edit> inherited_edits(const std::vector<const extract::Claim*>& own, ClaimIndex& claims) {
  std::vector<Edit> inherited;
  for (const extract::Claim* claim : own) {
    if (!claim->is_from_turn()) continue;
    for (const std::string_view id : extract::ids_within(*claim)) {
      if (const auto archiving = id == claim->memory.id ? std::nullopt : archiving_of(id, claims))
        inherited.push_back({claim->memory.id, archiving->time, archiving->by, {}, {}, Status::kArchived});
    }
    const Evidence& said = claim->memory.evidence.front();
    for (const Edit& edit : claims.edits_anchored_in(said.source, said.turn)) {
      const bool inherits = std::ranges::any_of(edit.anchor.evidence, [&](const Evidence& then) {
        return then.turn == said.turn && then.source == said.source &&
               successor_of(edit, then, claims) == claim;
      });
      if (inherits) inherited.push_back({claim->memory.id, edit.time, edit.by, {}, {}, edit.status});
    }
  }
  return inherited;
}

std::string replacement_of(std::string_view id, ClaimIndex& claims) {
  const std::vector<const extract::Claim*> own = claims.about(id);
  if (!std::ranges::all_of(own, &extract::Claim::is_from_turn)) return {};
  for (const extract::Claim* claim : own) {
    const Evidence& said = claim->memory.evidence.front();
    const std::vector<const extract::Claim*> of_turn = claims.citing(said.source, said.turn);
    for (const extract::Claim* saved : of_turn) {
      // A memory that is still extracted from this turn is a separate fact. So is a gotcha that shares its
      // quote with another kind of memory, because a gotcha does not restate its quote.
      const auto is_still_made = [&](const extract::Claim* other) {
        return other->is_from_turn() && other->memory.id == saved->memory.id;
      };
      if (saved->origin != extract::Claim::Origin::kJournal || std::ranges::any_of(of_turn, is_still_made) ||
          (saved->memory.category == Category::kGotcha) != (claim->memory.category == Category::kGotcha)) {
        continue;
      }
      const auto has_the_words = [&](const Evidence& then) { return extract::share_words(then, said); };
      if (std::ranges::any_of(saved->memory.evidence, has_the_words)) return saved->memory.id;
    }
  }
  return {};
}

}  // namespace om::memory

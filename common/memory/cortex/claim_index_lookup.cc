// ClaimIndex: looking up claims and edits, and applying verdicts to the claims.
#include <algorithm>
#include <tuple>

#include "common/memory/cortex/claim_index.h"
#include "common/memory/cortex/claim_keys.h"

namespace om::memory {
namespace {

// The confidence of a suggestion that a judge has confirmed.
constexpr double kConfirmed = 0.8;

// Removes the mark of a memory that was journalled as part of an edit, and returns the edit's time.
std::optional<Time> take_edit_time(Memory& memory) {
  const auto mark = std::ranges::find(memory.extra, kEditTimeField, &ExtraField::name);
  if (mark == memory.extra.end()) return std::nullopt;
  const std::optional<Time> time = parse_time(json::Document(mark->json).root().str());
  memory.extra.erase(mark);
  return time;
}

}  // namespace

// Returns the ruling of the highest judge. Among its verdicts, an exact quote wins, and then the latest.
std::optional<Verdict::Ruling> ClaimIndex::ruling_on(const extract::Claim& claim) {
  if (!claim.is_from_turn() || claim.is_correction) return std::nullopt;
  const Evidence& said = claim.memory.evidence.front();
  std::optional<std::tuple<Judge, bool, Time, Verdict::Ruling>> best;
  for (const index::Doc doc : table_.find_visible(verdict_key(said))) {
    const Verdict verdict = read_verdict(document_.parse(table_.entry(doc).label));
    if (verdict.judge <= claim.judge || !extract::share_words(verdict.about, said)) continue;
    const std::tuple rank(verdict.judge, verdict.about.quote == said.quote, verdict.time, verdict.ruling);
    best = std::max(best.value_or(rank), rank);
  }
  return best ? std::optional(std::get<Verdict::Ruling>(*best)) : std::nullopt;
}

const extract::Claim& ClaimIndex::at(index::Doc doc) {
  if (const auto found = decoded_.find(doc); found != decoded_.end()) return found->second;
  extract::Claim claim = extract::read_claim(document_.parse(table_.entry(doc).label));
  if (const auto edited = take_edit_time(claim.memory); edited && is_undone(claim.memory.id, *edited))
    dropped_.insert(doc);
  if (const auto ruling = ruling_on(claim); ruling == Verdict::Ruling::kDrop) {
    dropped_.insert(doc);
  } else if (ruling == Verdict::Ruling::kSuggest) {
    claim.memory.status = Status::kSuggested;
  } else if (ruling && claim.memory.status == Status::kSuggested) {
    claim.memory.status = Status::kActive;
    claim.memory.confidence = std::max(claim.memory.confidence, kConfirmed);
  }
  return decoded_.emplace(doc, std::move(claim)).first->second;
}

std::vector<const extract::Claim*> ClaimIndex::find(std::uint64_t key) {
  std::vector<const extract::Claim*> found;
  for (const index::Doc doc : table_.find_visible(key)) {
    const extract::Claim& claim = at(doc);
    if (!dropped_.contains(doc)) found.push_back(&claim);
  }
  // Break ties by content, so that the result does not depend on the order of arrival.
  std::ranges::sort(found, [](const extract::Claim* a, const extract::Claim* b) {
    return a->time != b->time ? a->time < b->time : to_json(a->memory) < to_json(b->memory);
  });
  return found;
}

const std::vector<const extract::Claim*>& ClaimIndex::find_cached(std::uint64_t key) {
  auto found = by_link_.find(key);
  if (found == by_link_.end()) found = by_link_.emplace(key, find(key)).first;
  return found->second;
}

std::vector<const extract::Claim*> ClaimIndex::about(std::string_view id) { return find(id_key(id)); }

const std::vector<const extract::Claim*>& ClaimIndex::holding(const extract::Claim& neighbour,
                                                              const extract::Link& link) {
  return find_cached(link_key("holds", neighbour, link));
}

const std::vector<const extract::Claim*>& ClaimIndex::ending(const extract::Claim& neighbour,
                                                             const extract::Link& link) {
  return find_cached(link_key("ends", neighbour, link));
}

std::vector<const extract::Claim*> ClaimIndex::citing(std::string_view source, std::string_view turn) {
  return find(citing_key(source, turn));
}

std::vector<Edit> ClaimIndex::edits_of(std::string_view id) { return find_edits(edit_key(id)); }

std::vector<Edit> ClaimIndex::edits_anchored_in(std::string_view source, std::string_view turn) {
  return find_edits(anchor_key(source, turn));
}

std::vector<Edit> ClaimIndex::edits_of_status() { return find_edits(status_key()); }

std::vector<const extract::Claim*> ClaimIndex::forget_requests() { return find(forget_requests_key()); }

bool ClaimIndex::is_undone(std::string_view id, Time edited) const {
  return !table_.find_visible(undoing_key(id, edited)).empty();
}

std::vector<std::string> ClaimIndex::undone_citing(std::string_view source, std::string_view turn) {
  std::vector<std::string> ids;
  for (const index::Doc doc : table_.find_visible(citing_key(source, turn))) {
    const extract::Claim& claim = at(doc);
    if (!claim.is_from_turn() && dropped_.contains(doc)) ids.push_back(claim.memory.id);
  }
  return ids;
}

std::vector<Edit> ClaimIndex::find_edits(std::uint64_t key) {
  std::vector<Edit> edits;
  for (const index::Doc doc : table_.find_visible(key))
    edits.push_back(read_edit(document_.parse(table_.entry(doc).label)));
  std::erase_if(edits, [this](const Edit& edit) { return is_undone(edit.memory, edit.time); });
  std::ranges::sort(edits, [](const Edit& a, const Edit& b) {
    return a.time != b.time ? a.time < b.time : to_json(a) < to_json(b);
  });
  return edits;
}

void ClaimIndex::release() {
  constexpr std::size_t kMostDecoded = 50'000;
  if (decoded_.size() >= kMostDecoded || by_link_.size() >= 4 * kMostDecoded) clear_decoded();
}

void ClaimIndex::clear_decoded() {
  if (decoded_.empty() && by_link_.empty()) return;
  by_link_.clear();
  decoded_.clear();
  dropped_.clear();
}

}  // namespace om::memory

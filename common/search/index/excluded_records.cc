#include "common/search/index/excluded_records.h"

#include <algorithm>

#include "common/store/records/turn.h"

namespace om::search {

Excluded::Excluded(Exclusions exclusions, const index::Table& turns)
    : exclusions_(std::move(exclusions)), turns_(&turns) {
  if (exclusions_.empty()) return;
  std::vector<std::string> terms;
  turns.for_each_term(facet_term(index::Facet::kProject), [&](const std::string& term, std::uint32_t) {
    if (exclusions_.covers(term.substr(1))) terms.push_back(term);
  });
  if (terms.empty()) return;

  excluded_.resize(turns.size());
  for (const std::string& term : terms) {
    for (const index::Doc doc : turns.visible_with(term)) {
      excluded_[doc] = true;
      index::Doc& first = first_excluded_.try_emplace(turns.stats(doc).thread, doc).first->second;
      first = std::min(first, doc);
    }
  }
  first_excluded_.erase(0);  // Turns that are in no conversation.
}

bool Excluded::follows_excluded(index::Doc doc) const {
  const auto first = first_excluded_.find(turns_->stats(doc).thread);
  return first != first_excluded_.end() && first->second < doc;
}

bool Excluded::has(const Memory& memory) const {
  if (exclusions_.covers(memory.project) || exclusions_.covers(memory.repo)) return true;
  if (excluded_.empty() || memory.evidence.empty() || memory.pinned || memory.by == Author::kUser)
    return false;
  return std::ranges::all_of(memory.evidence, [this](const Evidence& evidence) {
    return std::ranges::any_of(turns_->find(identity_key(evidence.source, evidence.turn)),
                               [this](index::Doc doc) { return has_turn(doc); });
  });
}

}  // namespace om::search

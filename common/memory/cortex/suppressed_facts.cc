#include "common/memory/cortex/suppressed_facts.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/memory/cortex/authority.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/cortex/dismissals.h"

namespace om::memory {

SuppressedFacts::SuppressedFacts(ClaimIndex& claims) {
  add_archivings(claims);
  add_retractions(claims);
}

void SuppressedFacts::add_archivings(ClaimIndex& claims) {
  std::map<std::string, Edit> latest;
  for (Edit& edit : claims.edits_of_status())
    latest.insert_or_assign(std::string(edit.memory), std::move(edit));
  for (const auto& [id, edit] : latest) {
    const std::vector<const extract::Claim*> own = claims.about(id);
    if (edit.status != Status::kArchived ||
        std::ranges::any_of(own,
                            [&edit = edit](const extract::Claim* claim) { return undoes(*claim, edit); })) {
      continue;
    }
    const bool dismisses = is_dismissal(edit, own, claims.edits_of(id), claims.rules());
    const Reason reason{edit.time, true, edit.by, edit.spares};
    std::set<std::string_view> wordings;
    for (const extract::Claim* claim : own) {
      if (claim->origin == extract::Claim::Origin::kForgetRequest ||
          !wordings.insert(claim->memory.text).second)
        continue;
      facts_.add(FactSignature::of(claim->memory), reason);
      if (dismisses) facts_.add(signature_across_projects(claim->memory), reason);
    }
  }
}

void SuppressedFacts::add_retractions(ClaimIndex& claims) {
  for (const extract::Claim* retraction : claims.forget_requests()) {
    std::set<std::string_view> ids;
    for (const extract::Link& link : retraction->relations.ends) {
      for (const extract::Claim* held : claims.holding(*retraction, link)) {
        if (link.value.empty() && held->time < retraction->time && ids.insert(held->memory.id).second)
          facts_.add(FactSignature::of(held->memory), {retraction->time});
      }
    }
  }
}

bool SuppressedFacts::covers(const Memory& memory, Time said) const {
  if (facts_.empty()) return false;
  const auto applies = [&](const Reason& reason) {
    if (!reason.is_archiving) return said < reason.time;
    if (reason.by != Author::kUser && (memory.by == Author::kAssistant || said > reason.time)) return false;
    // Archivings from the first release have no `spares` list. They spare all older memories.
    return reason.spares ? std::ranges::count(*reason.spares, memory.id) == 0 : memory.created > reason.time;
  };
  return facts_.any_revealed_by(FactSignature::of(memory), applies) ||
         (memory.status == Status::kSuggested &&
          facts_.any_revealed_by(signature_across_projects(memory), applies));
}

}  // namespace om::memory

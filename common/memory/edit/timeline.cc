#include "common/memory/edit/timeline.h"

#include <algorithm>

namespace om::memory {
namespace {

// Returns the edits, and the versions of the memory in the form of edits, in time order.
std::vector<Edit> versions_and_edits(const std::string& id, ClaimIndex& claims) {
  std::vector<Edit> all;
  for (const extract::Claim* claim : claims.about(id)) {
    const Memory& version = claim->memory;
    // A repetition changes nothing, and a judge or an import does not overrule the wording that came before.
    const bool counts = all.empty() || (version.by > Author::kRules && version.by >= all.back().by);
    if (!counts || claim->origin == extract::Claim::Origin::kForgetRequest) continue;
    all.push_back({.memory = id,
                   .time = all.empty() ? version.created.value_or(claim->time) : claim->time,
                   .by = version.by,
                   .text = version.text,
                   .category = version.category,
                   .project = version.project});
  }
  // An edit goes before the version that was journalled with it, which then changes nothing more.
  for (Edit& edit : claims.edits_of(id)) {
    if (all.empty() || !edit.superseded_by.empty()) continue;
    const auto place = std::ranges::lower_bound(all.begin() + 1, all.end(), edit.time, {}, &Edit::time);
    all.insert(place, std::move(edit));
  }
  return all;
}

template <typename Field>
void keep_if_new(std::optional<Field>& field, std::optional<Field>& known) {
  if (field == known) field.reset();
  if (field) known = field;
}

}  // namespace

Timelines::Timelines(Store store, Diagnostics& diagnostics)
    : store_(std::move(store)), diagnostics_(diagnostics), rules_(extract::Rulebook::of(store_)) {}

std::vector<Edit> Timelines::of(const std::string& id) {
  std::vector<Edit> changes =
      index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
        if (const bool is_damaged = mode == index::RefreshMode::kRebuild; !claims_ || is_damaged)
          claims_.emplace(store_, nullptr, rules_, is_damaged).read_journal(diagnostics_);
        return versions_and_edits(id, *claims_);
      });
  Edit known;
  for (Edit& change : changes) {
    keep_if_new(change.text, known.text);
    keep_if_new(change.category, known.category);
    keep_if_new(change.project, known.project);
  }
  std::erase_if(changes, [](const Edit& change) {
    return !change.text && !change.category && !change.project && !change.status &&
           !change.pinned.has_value();
  });
  return changes;
}

}  // namespace om::memory

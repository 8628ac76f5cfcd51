#include "common/memory/cortex/cortex_writer.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/memory/cortex/dismissals.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/future_dates.h"

namespace om::memory {
namespace {

bool starts_afresh(index::RefreshMode mode, const ExtractedClaims* extracted) {
  return mode == index::RefreshMode::kRebuild || (extracted != nullptr && extracted->from == DreamCursor{});
}

}  // namespace

std::set<std::string> CortexWriter::ids_to_derive() {
  // With an incomplete claim index, only imported memories can be derived. The dream that completes the index
  // checks all the others.
  if (!is_complete()) return imported_;

  const bool everything =
      hand_edits_.must_check_all || (extracted_ != nullptr && extracted_->from == DreamCursor{});
  std::set<std::string> ids = everything ? claims_.all_ids() : claims_.touched();
  if (everything) {
    for (const auto& [name, stamp] : listing_) ids.emplace(id_in(name));
  }
  if (extracted_ != nullptr && extracted_->forgetting != nullptr) {
    // No link leads from a forgotten memory to one that it superseded through embeddings, so check every
    // superseded memory.
    const index::Table& files = memories_.table();
    for (const index::Doc doc :
         files.visible_with(facet_term(index::Facet::kStatus, name_of(Status::kSuperseded))))
      ids.emplace(id_in(files.entry(doc).label));
  }
  for (const std::string& name : hand_edits_.unlisted_files) ids.emplace(id_in(name));
  for (const auto& skipped : skipped_) ids.emplace(id_in(skipped.name));
  ids.merge(claims_.postponed);
  claims_.postponed.clear();
  return ids;
}

// A damaged file may contain a hand edit, so it is left alone until the user repairs it.
void CortexWriter::postpone_damaged_files(std::set<std::string>& ids) {
  for (const auto& [name, problem] : skipped_) {
    if (!problem) continue;
    const std::string id(id_in(name));
    if (const auto memory = current(id); memory && ids.contains(id) && is_cut_short(store_, name, *memory)) {
      diagnostics_->warning({.file = problem->file, .cause = "was cut short, and has been written again"});
      continue;
    }
    if (extracted_ != nullptr) diagnostics_->error(*problem);
    ids.erase(id);
    claims_.postponed.insert(id);
  }
}

std::vector<Change> CortexWriter::finish() {
  std::set<std::string> ids = ids_to_derive();
  if (is_complete() && save_kept_memories(ids)) ids.merge(claims_.touched());
  postpone_damaged_files(ids);
  for (const std::string& id : ids) update_memory(id);
  for (const std::string& id : std::exchange(duplicates_, {})) {
    if (is_complete() && !ids.contains(id) && !claims_.postponed.contains(id)) update_memory(id);
  }
  if (access_ != nullptr) {
    write_dreamlog(*access_, extracted_ != nullptr ? extracted_->turns_read : 0, changes_);
    write_files();
    save_progress();
  }
  return std::move(changes_);
}

void CortexWriter::update_memory(const std::string& id) {
  claims_.release();
  std::optional<Derived> after = derive(id, claims_);
  const std::string name = after ? cortex_name(after->memory.category, id) : "";

  if (after && after->memory.updated > latest_valid_time()) claims_.postponed.insert(id);
  const auto sets_status = [](const Edit& edit) { return edit.status.has_value(); };
  if (after &&
      (after->memory.status == Status::kArchived || std::ranges::any_of(claims_.edits_of(id), sets_status)))
    note_duplicates_of(after->memory);

  std::optional<Memory> before;
  bool in_place = false;
  for (const index::Doc doc : memories_.table().find_visible(hash(id))) {
    const std::string found(memories_.table().entry(doc).label);
    auto file = read_memory_file(store_, found);
    if (!file) continue;
    // The file was edited after this writer listed it. The next writer journals the edit.
    if (file->stamp != listing_.at(found)) {
      claims_.postponed.insert(id);
      return;
    }
    if (found != name) obsolete_files_.push_back(found);
    if (found == name) in_place = !file->edit && file->memory == after->memory;
    if (claims_.tombstones().covers(file->memory)) continue;
    if (found == name || !before) before = std::move(file->memory);
  }

  if (before && before->status == Status::kArchived && (!after || after->memory != *before))
    note_duplicates_of(*before);
  if (auto change = describe_change(before, after)) changes_.push_back(std::move(*change));
  if (after && !in_place && access_ != nullptr) unwritten_.push_back(std::move(after->memory));
}

void CortexWriter::note_duplicates_of(const Memory& memory) {
  if (extracted_ != nullptr && extracted_->from == DreamCursor{}) return;  // Every memory is derived anyway.
  std::set<std::string_view> wordings;
  const auto note = [&](const Memory& wording) {
    if (!wordings.insert(wording.text).second) return;
    for (Memory& duplicate : alike_across_projects(wording, memories_))
      duplicates_.insert(std::move(duplicate.id));
  };
  note(memory);
  for (const extract::Claim* claim : claims_.about(memory.id)) note(claim->memory);
}

std::optional<std::vector<Change>> record_judgement(const WriteAccess& access, const extract::Rulebook& rules,
                                                    Diagnostics& diagnostics,
                                                    const std::function<Judgement(CortexWriter&)>& decide) {
  return index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    CortexWriter writer(access.store(), &access, rules, mode, diagnostics);
    if (!writer.is_complete()) return std::optional<std::vector<Change>>();
    writer.record(decide(writer));
    return std::optional(writer.finish());
  });
}

}  // namespace om::memory

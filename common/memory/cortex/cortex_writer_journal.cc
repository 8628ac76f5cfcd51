// CortexWriter: journalling the user's and assistants' edits.
#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/cortex_writer.h"
#include "common/memory/cortex/dismissals.h"
#include "common/store/files/record_files.h"
#include "common/store/files/reviewed.h"

namespace om::memory {
namespace {

std::set<std::string> reviewed_ids(const Store& store) {
  std::set<std::string> ids;
  json::Document document;
  const std::string lines = read_file_if_exists(reviewed_file(store)).value_or("");
  for (const std::string_view line : split(lines, '\n')) ids.emplace(document.parse(line)["memory"].str());
  return ids;
}

}  // namespace

void CortexWriter::journal(const std::string& lines) {
  if (lines.empty()) return;
  if (access_ != nullptr) {
    append_to_journal(*access_, lines);
    claims_.read_journal(*diagnostics_);
    return;
  }
  for (const std::string_view line : split(trim(lines), '\n')) claims_.add_journal_line(line);
}

void CortexWriter::revise(std::vector<Revision> revisions) {
  const Tombstones& tombstones = claims_.tombstones();
  std::string lines;
  for (Revision& revision : revisions) {
    claims_.release();
    const std::string& id = revision.edit.memory;
    if (revision.result ? tombstones.covers(*revision.result) : tombstones.forgot(id) && !current(id))
      continue;
    if (revision.result) tombstones.strip(*revision.result);
    if (revision.edit.status == Status::kArchived) revision.edit.spares = active_duplicates_of(id);
    lines += journal_lines(std::move(revision), claims_);
  }
  journal(lines);
}

// An archiving lists these so that they stay active: a user who archives one of two duplicates probably wants
// to keep the other. Suggestions that already wait in other projects are spared too, since they may be right
// there.
std::vector<std::string> CortexWriter::active_duplicates_of(const std::string& id) {
  std::set<std::string> wordings;
  std::set<std::string> duplicates;
  for (const extract::Claim* claim : claims_.about(id)) {
    if (!wordings.insert(claim->memory.text).second) continue;
    const FactSignature fact = FactSignature::of(claim->memory);
    for (const Memory& other : alike_across_projects(claim->memory, memories_)) {
      const bool is_in_scope = fact.is_revealed_by(FactSignature::of(other));
      if (other.id != id && other.status == (is_in_scope ? Status::kActive : Status::kSuggested))
        duplicates.insert(other.id);
    }
  }
  return {duplicates.begin(), duplicates.end()};
}

// If the user deleted a memory's file and the rules have changed since the last dream, the new rules may give
// that memory another id. Only the saved claims, which are about to be replaced, still show which turns it
// came from, so take the edit's anchor from them.
void CortexWriter::anchor_hand_edits(const extract::Rulebook& rules) {
  std::vector<Revision>& revisions = hand_edits_.revisions;
  if (revisions.empty()) return;
  try {
    ClaimIndex former = ClaimIndex::as_saved(store_, rules);
    for (Revision& revision : revisions) {
      if (revision.edit.status) revision.edit.anchor = anchor_of(revision.edit.memory, former);
      claims_.tombstones().strip(revision.edit);
    }
  } catch (const index::Unusable&) {
    return;
  }
}

// The journal may lack the text of a memory that the user restored, recategorised or kept on the review page.
// If new rules or a verdict would now remove such a memory, this copies it from its file into the journal.
// Returns whether it copied any.
bool CortexWriter::save_kept_memories(const std::set<std::string>& ids) {
  std::optional<std::set<std::string>> reviewed;
  std::string lines;
  for (const std::string& id : ids) {
    claims_.release();
    const std::vector<index::Doc> docs = memories_.table().find_visible(hash(id));
    const auto is_sure = [](const extract::Claim* claim) {
      return claim->memory.status != Status::kSuggested;
    };
    if (docs.empty() || std::ranges::any_of(claims_.about(id), is_sure)) continue;
    if (!reviewed) reviewed = reviewed_ids(store_);
    const std::vector<Edit> edits = claims_.edits_of(id);
    if (!reviewed->contains(id) && std::ranges::count(edits, Author::kUser, &Edit::by) == 0) continue;
    if (archiving_of(id, claims_)) continue;  // Its file is about to say so.
    auto memory = memories_.load(docs.front());
    if (memory && memory->status == Status::kActive && !claims_.tombstones().covers(*memory) &&
        !claims_.tombstones().strip(*memory) && !claims_.tombstones().forgot(id)) {
      lines += preserving_line(std::move(*memory), claims_);
    }
  }
  journal(lines);
  return !lines.empty();
}

}  // namespace om::memory

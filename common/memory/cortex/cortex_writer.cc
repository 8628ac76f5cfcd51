#include "common/memory/cortex/cortex_writer.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/files/drafts.h"
#include "common/store/files/record_files.h"
#include "common/store/files/reviewed.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/future_dates.h"
#include "common/store/records/proposal.h"

namespace om::memory {
namespace {

// Beyond this many files, one sync of the file system is quicker than one for each.
constexpr std::size_t kMostSingleSyncs = 32;

bool starts_afresh(index::RefreshMode effort, const Findings* findings) {
  return effort == index::RefreshMode::kRebuild || (findings != nullptr && findings->from == Bookmark{});
}

// People also give a memory's words for its id, and messages end up in logs.
std::string described(std::string_view id) {
  const bool is_id =
      std::ranges::none_of(id, is_space) &&
      (std::ranges::any_of(id, is_digit) || id.find_first_not_of("abcdef") == std::string_view::npos);
  return is_id ? fmt::format("the id \"{}\"", abbreviate(id, 70)) : "such an id";
}

// Under its own id, or under the one that its wording has here.
bool is_forgotten(Memory memory, const Tombstones& tombstones) {
  if (tombstones.empty()) return false;
  if (tombstones.covers(memory)) return true;
  memory.id = extract::memory_id(memory);
  return tombstones.covers(memory);
}

std::set<std::string> reviewed_ids(const Store& store) {
  std::set<std::string> ids;
  json::Document document;
  const std::string lines = read_file_if_exists(reviewed_file(store)).value_or("");
  for (const std::string_view line : split(lines, '\n')) ids.emplace(document.parse(line)["memory"].str());
  return ids;
}

}  // namespace

UnknownId::UnknownId(std::string_view what, std::string_view id, std::size_t found)
    : Error(found == 0 ? fmt::format("no {} has {}", what, described(id))
                       : fmt::format("more than one {} has {}, or one that starts so", what, described(id)),
            found == 0 ? "om-grep --all --json WORDS shows the ids"
                       : "give more of the id, or pipe in its record") {}

CortexWriter::CortexWriter(const Store& store, const WriteAccess* access, const extract::Rulebook& rules,
                           index::RefreshMode effort, Diagnostics& diagnostics, const Findings* findings)
    : store_(store),
      access_(access),
      rules_(&rules),
      diagnostics_(&diagnostics),
      findings_(findings),
      claims_(store, access, rules, starts_afresh(effort, findings),
              findings != nullptr ? findings->forgetting : nullptr),
      listing_(list_cortex(store)),
      memories_(store, access, std::max(effort, index::RefreshMode::kCatchUp)),
      skipped_(memories_.catch_up(listing_)),
      hand_edits_(find_hand_edits(store, listing_, memories_, now(), diagnostics)) {
  if (findings != nullptr && findings->from != claims_.bookmark) throw index::Unusable();
  claims_.read_journal(diagnostics);
  if (findings != nullptr) {
    for (const Findings::OfTurn& found : findings->turns) claims_.set_turn(found.turn, found.claims);
    claims_.bookmark = findings->to;
    if (findings->from == Bookmark{}) anchor_in_former_claims(rules);
  }
  revise(std::move(hand_edits_.revisions));
}

// New rules may have reworded a memory whose archiving has no anchor: its file was deleted since the last
// dream, or an earlier version journalled it. Only the claims that are about to be replaced still tell what
// it was.
void CortexWriter::anchor_in_former_claims(const extract::Rulebook& rules) {
  std::vector<Revision>& revisions = hand_edits_.revisions;
  const index::Table& files = memories_.table();
  std::vector<Edit> unanchored;
  for (const index::Doc doc :
       files.visible_with(facet_term(index::Facet::kStatus, name_of(Status::kArchived)))) {
    std::vector<Edit> edits = claims_.edits_of(id_in(files.entry(doc).label));
    std::erase_if(edits, [](const Edit& edit) { return !edit.status; });
    const auto is_anchored = [](const Edit& edit) { return !edit.anchor.evidence.empty(); };
    if (edits.empty() || std::ranges::any_of(edits, is_anchored)) continue;
    const Edit& last = edits.back();
    unanchored.push_back({.memory = last.memory, .time = last.time, .by = last.by, .status = last.status});
  }
  if (revisions.empty() && unanchored.empty()) return;
  try {
    Claims former = Claims::as_saved(store_, rules);
    const auto anchor = [&](Edit& edit) {
      if (edit.status) edit.anchor = anchor_of(edit.memory, former);
      claims_.tombstones().strip(edit);
      return !edit.anchor.evidence.empty();
    };
    for (Revision& revision : revisions) anchor(revision.edit);
    for (Edit& edit : unanchored) {
      if (anchor(edit)) revisions.push_back({std::move(edit)});
    }
  } catch (const index::Unusable&) {
    return;
  }
}

std::vector<std::string> CortexWriter::ids_starting(const std::string& start) {
  if (current(start)) return {start};
  std::set<std::string> ids;
  for (const std::string_view category : kCategoryNames) {
    const std::string first = fmt::format("{}/{}", category, start);
    for (auto file = listing_.lower_bound(first);
         !start.empty() && file != listing_.end() && file->first.starts_with(first); ++file) {
      const std::string id(id_in(file->first));
      if (id.starts_with(start) && !claims_.about(id).empty()) ids.insert(id);
    }
  }
  return {ids.begin(), ids.end()};
}

Memory CortexWriter::resolve(const std::string& start, const std::string& profile) {
  claims_.release();
  std::vector<Memory> found;
  for (const std::string& id : ids_starting(to_lower(start))) {
    auto memory = current(id);
    if (memory && (profile.empty() || memory->profile == profile)) found.push_back(std::move(*memory));
  }
  if (found.size() == 1) return std::move(found.front());
  throw UnknownId("memory", start, found.size());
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
    if (revision.edit.status == Status::kArchived) revision.edit.spares = active_twins_of(id);
    lines += journal_lines(std::move(revision), claims_);
  }
  journal(lines);
}

// Whoever archives one of two memories that say the same may well want the other.
std::vector<std::string> CortexWriter::active_twins_of(const std::string& id) {
  std::set<std::string> wordings;
  std::set<std::string> twins;
  for (const extract::Claim* claim : claims_.about(id)) {
    if (!wordings.insert(claim->memory.text).second) continue;
    for (const Memory& twin : memories_.telling(FactSignature::of(claim->memory))) {
      if (twin.status == Status::kActive && twin.id != id) twins.insert(twin.id);
    }
  }
  return {twins.begin(), twins.end()};
}

void CortexWriter::journal(const std::string& lines) {
  if (lines.empty()) return;
  if (access_ != nullptr) {
    append_to_journal(*access_, lines);
    claims_.read_journal(*diagnostics_);
    return;
  }
  for (const std::string_view line : split(trim(lines), '\n')) claims_.add_journal_line(line);
}

// Reading an export again adds nothing, and does not bring back what was archived since. A person or an
// assistant who asks again does.
bool CortexWriter::is_news(const Memory& memory) {
  const bool known = std::ranges::any_of(claims_.about(memory.id), [&](const extract::Claim* claim) {
    Memory journalled = claim->memory;
    if (!memory.created) journalled.created.reset();
    if (!memory.updated) journalled.updated.reset();
    if (memory.entities.empty()) journalled.entities.clear();
    return claim->origin == extract::Claim::Origin::kJournal && journalled == memory;
  });
  if (!known) return true;
  const auto stored = current(memory.id);
  if (memory.by <= Author::kImport || memory.updated || !stored) return false;
  const auto editable = [](const Memory& m) { return std::tie(m.text, m.category, m.pinned, m.project); };
  return stored->status != memory.status ||
         (memory.by == Author::kUser && editable(*stored) != editable(memory));
}

bool CortexWriter::tells_a_forgotten_fact(const Memory& memory) const {
  if (is_proposal(memory) || memory.by == Author::kAssistant)
    return claims_.is_forgotten(extract::journal_claim(memory, *rules_));
  return claims_.tells_forgotten_fact(memory, memory.by == Author::kImport ? Time::min() : *memory.created);
}

void CortexWriter::import(const std::vector<Memory>& memories) {
  const Time present = now();
  const Tombstones& tombstones = claims_.tombstones();
  std::set<std::string> seen;
  std::string lines;
  for (Memory memory : memories) {
    imported_.insert(memory.id);
    claims_.release();
    tombstones.strip(memory);
    if (!seen.insert(to_json(memory)).second || !is_news(memory)) continue;
    // Asking for it again is later than forgetting it, whatever the clocks say.
    const Time time =
        std::max(present, tombstones.forgot(memory.id).value_or(Time()) + std::chrono::milliseconds(1));
    if (!memory.updated)
      memory.updated = memory.by > Author::kImport ? memory.created.value_or(time) : memory.created;
    if (!memory.created) memory.created = memory.updated.value_or(time);
    if (!is_forgotten(memory, tombstones) && !tells_a_forgotten_fact(memory)) lines += to_json(memory) + '\n';
  }
  journal(lines);
}

void CortexWriter::record(const Judgement& judgement) {
  std::string lines;
  for (const Verdict& verdict : judgement.verdicts()) lines += to_json(verdict) + '\n';
  journal(lines);
  import(judgement.proposals());
}

std::optional<Memory> CortexWriter::current(const std::string& id) {
  auto derived = derive(id, claims_);
  return derived ? std::optional(std::move(derived->memory)) : std::nullopt;
}

std::set<std::string> CortexWriter::ids_to_look_at() {
  // Until the turns are dreamt the claims are incomplete. The dream that completes them looks at everything.
  if (!is_complete()) return imported_;

  const bool everything = hand_edits_.lost_track || (findings_ != nullptr && findings_->from == Bookmark{});
  std::set<std::string> ids = everything ? claims_.all_ids() : claims_.touched();
  if (everything) {
    for (const auto& [name, stamp] : listing_) ids.emplace(id_in(name));
  }
  if (findings_ != nullptr && findings_->forgetting != nullptr) {
    // What a forgotten memory has superseded by its meaning alone is no neighbour of it.
    const index::Table& files = memories_.table();
    for (const index::Doc doc :
         files.visible_with(facet_term(index::Facet::kStatus, name_of(Status::kSuperseded))))
      ids.emplace(id_in(files.entry(doc).label));
  }
  for (const std::string& name : hand_edits_.strangers) ids.emplace(id_in(name));
  for (const auto& skipped : skipped_) ids.emplace(id_in(skipped.name));
  ids.merge(claims_.postponed);
  claims_.postponed.clear();
  return ids;
}

// The user may have restored a memory, given it a category or kept it on the page, none of which had to
// journal it. If new rules or a verdict now take it away, its file is the last place that has it. Returns
// whether there was any such.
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
    if (!reviewed->contains(id) && std::ranges::count(claims_.edits_of(id), Author::kUser, &Edit::by) == 0)
      continue;
    auto memory = memories_.load(docs.front());
    if (memory && memory->status == Status::kActive && !claims_.tombstones().covers(*memory) &&
        !claims_.tombstones().strip(*memory) && !claims_.tombstones().forgot(id)) {
      lines += line_that_keeps(std::move(*memory), claims_);
    }
  }
  journal(lines);
  return !lines.empty();
}

// A broken file may hold someone's edit, so it stays until they mend it.
void CortexWriter::set_broken_files_aside(std::set<std::string>& ids) {
  for (const auto& [name, problem] : skipped_) {
    if (!problem) continue;
    const std::string id(id_in(name));
    if (const auto memory = current(id); memory && ids.contains(id) && is_cut_short(store_, name, *memory)) {
      diagnostics_->warning({.file = problem->file, .cause = "was cut short, and is written anew"});
      continue;
    }
    if (findings_ != nullptr) diagnostics_->error(*problem);
    ids.erase(id);
    claims_.postponed.insert(id);
  }
}

std::vector<Change> CortexWriter::finish() {
  std::set<std::string> ids = ids_to_look_at();
  if (is_complete() && save_kept_memories(ids)) ids.merge(claims_.touched());
  set_broken_files_aside(ids);
  for (const std::string& id : ids) settle(id);
  for (const std::string& id : std::exchange(twins_, {})) {
    if (is_complete() && !ids.contains(id) && !claims_.postponed.contains(id)) settle(id);
  }
  if (access_ != nullptr) {
    write_dreamlog(*access_, findings_ != nullptr ? findings_->turns_read : 0, changes_);
    write_files();
    save_progress();
  }
  return std::move(changes_);
}

void CortexWriter::settle(const std::string& id) {
  claims_.release();
  std::optional<Derived> after = derive(id, claims_);
  const std::string name = after ? cortex_name(after->memory.category, id) : "";

  if (after && after->memory.updated > latest_valid_time()) claims_.postponed.insert(id);
  const auto sets_status = [](const Edit& edit) { return edit.status.has_value(); };
  if (after &&
      (after->memory.status == Status::kArchived || std::ranges::any_of(claims_.edits_of(id), sets_status)))
    note_twins_of(after->memory);

  std::optional<Memory> before;
  bool in_place = false;
  for (const index::Doc doc : memories_.table().find_visible(hash(id))) {
    const std::string found(memories_.table().entry(doc).label);
    auto file = read_memory_file(store_, found);
    if (!file) continue;
    // Edited since this settlement began: the next one journals it.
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
    note_twins_of(*before);
  if (auto change = describe_change(before, after)) changes_.push_back(std::move(*change));
  if (after && !in_place && access_ != nullptr) unwritten_.push_back(std::move(after->memory));
}

void CortexWriter::note_twins_of(const Memory& memory) {
  if (findings_ != nullptr && findings_->from == Bookmark{}) return;  // All are looked at.
  for (Memory& twin : memories_.telling(FactSignature::of(memory))) twins_.insert(std::move(twin.id));
}

void CortexWriter::write_files() {
  if (hand_edits_.lost_track) drop_roll(*access_);
  // While this is there, files may be in place that are not on disk. Were one put on the roll, a power cut
  // would look like its deletion.
  const Path unsynced = store_.local() / "cortex.unsynced";
  const bool was_interrupted = stamp_of(unsynced).has_value();
  if (unwritten_.empty() && !was_interrupted) return;
  const File marker(unsynced, O_WRONLY | O_CREAT);

  const Durability durability =
      unwritten_.size() > kMostSingleSyncs ? Durability::kCache : Durability::kSynced;
  for (Memory& memory : unwritten_) {
    const std::string name = cortex_name(memory.category, memory.id);
    const auto listed = listing_.find(name);
    if (listed != listing_.end() &&
        listed->second != digest(stamp_of(store_.cortex() / name).value_or(Stamp{}))) {
      claims_.postponed.insert(memory.id);  // Edited since it was read.
      continue;
    }
    const std::uint64_t stamp = write_memory_file(*access_, memory, durability);
    hand_edits_.roll_is_stale |= listing_.insert_or_assign(name, stamp).second;
    memories_.add(name, {.memory = std::move(memory), .stamp = stamp});
  }
  if (was_interrupted) {
    for (const std::string_view category : kCategoryNames) remove_drafts(store_.cortex() / category);
  }
  if ((was_interrupted || durability == Durability::kCache) && stamp_of(store_.cortex())) {
    const File folder(store_.cortex(), O_RDONLY | O_DIRECTORY);
    if (sync_file_system(folder.descriptor()) != 0) throw SystemError(store_.cortex(), "write to the disk");
  }
  remove_file(unsynced);
}

void CortexWriter::save_progress() {
  // Off the roll before they are off the disk, or they would look deleted by hand.
  for (const std::string& name : obsolete_files_) listing_.erase(name);
  if (hand_edits_.roll_is_stale || !obsolete_files_.empty()) save_roll(*access_, listing_);
  for (const std::string& name : obsolete_files_) remove_file(store_.cortex() / name);
  if (!unwritten_.empty() || !obsolete_files_.empty()) memories_.catch_up(listing_);
  // An index only hides what it has read: a secret, or the quotes in the files that a sweep left to us.
  const bool follows_sweep =
      findings_ != nullptr && findings_->from == Bookmark{} && !claims_.tombstones().empty();
  if (hand_edits_.held_secrets || follows_sweep) {
    index::MemoryIndex(store_, access_, index::RefreshMode::kRebuild).catch_up(listing_);
  } else if (findings_ != nullptr && findings_->forgetting != nullptr) {
    memories_.erase_hidden();
  }
  claims_.tombstones().refresh();
  claims_.tombstones().cache(*access_);
  claims_.commit();
}

std::optional<std::vector<Change>> record_judgement(const WriteAccess& access, const extract::Rulebook& rules,
                                                    Diagnostics& diagnostics,
                                                    const std::function<Judgement(CortexWriter&)>& decide) {
  return index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode effort) {
    CortexWriter settlement(access.store(), &access, rules, effort, diagnostics);
    if (!settlement.is_complete()) return std::optional<std::vector<Change>>();
    settlement.record(decide(settlement));
    return std::optional(settlement.finish());
  });
}

}  // namespace om::memory

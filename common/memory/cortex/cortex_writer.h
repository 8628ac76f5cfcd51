// Updates cortex/ to match the record files. No other code writes memory files.
//
// The process can be killed at any point, because the steps run in this order: journal the hand edits, append
// the changes to the dreamlog, write and sync the memory files, save the manifest and the memory index, and
// finally commit the claim index. The next writer repeats any work that was not committed.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/memory/cortex/hand_edits.h"
#include "common/memory/cortex/judgement.h"

namespace om::memory {

// The claims that a dream extracted from the turns between two cursors.
struct ExtractedClaims {
  struct OfTurn {
    index::Doc turn;
    std::vector<extract::Claim> claims;
  };

  DreamCursor from;  // Default-constructed if every turn was read.
  DreamCursor to;
  std::uint64_t turns_read = 0;
  std::vector<OfTurn> turns;  // Only turns that have claims, or may have had some before.
  const LocalTombstone* forgetting = nullptr;
};

// Thrown for an id or id prefix that matches nothing, or more than one record.
class UnknownId : public Error {
 public:
  // `what` is the kind of record that was looked for, and `found` is the number of matches.
  UnknownId(std::string_view what, std::string_view id, std::size_t found);
  UnknownId(std::size_t found, std::string cause, std::string remedy)
      : Error(std::move(cause), std::move(remedy)), found_(found) {}

  bool is_ambiguous() const { return found_ > 1; }

 private:
  std::size_t found_;
};

// Any call may throw index::Unusable. Nothing is lost then: retry with a new CortexWriter and a stronger
// RefreshMode.
class CortexWriter {
 public:
  // If `access` is null this is a dry run, which writes nothing. A dream passes `extracted`. Without it,
  // unprocessed turns stay unprocessed.
  CortexWriter(const Store& store, const WriteAccess* access, const extract::Rulebook& rules,
               index::RefreshMode mode, Diagnostics& diagnostics, const ExtractedClaims* extracted = nullptr);

  // Whether the claim index holds the claims of the turns. It does not after the rules or tombstones have
  // changed or the index was lost, until the next dream.
  bool is_complete() const { return claims_.cursor != DreamCursor{}; }
  ClaimIndex& claims() { return claims_; }
  const index::MemoryIndex& memories() const { return memories_; }

  // Returns the ids that begin with `start`. An exact match is returned alone.
  std::vector<std::string> ids_starting(const std::string& start);
  // Returns the one memory whose id begins with `start`. An empty `profile` means any. Throws UnknownId.
  Memory resolve(const std::string& start, const std::string& profile);

  // Journals the memories that are new and not forgotten. Each must have an id and a profile. Like record()
  // and revise(), it syncs the journal before it returns.
  void import(const std::vector<Memory>& memories);
  // Journals the verdicts, and imports the proposals.
  void record(const Judgement& judgement);
  // Journals the edits, which must already be redacted.
  void revise(std::vector<Revision> revisions);

  // Derives the affected memories, writes their files and returns what changed.
  std::vector<Change> finish();

  // Returns the memory as finish() would write it.
  std::optional<Memory> current(const std::string& id);

 private:
  void anchor_hand_edits(const extract::Rulebook& rules);
  void journal(const std::string& lines);
  bool is_forgotten_fact(const Memory& memory) const;
  bool is_new_information(const Memory& memory);
  std::set<std::string> ids_to_derive();
  bool save_kept_memories(const std::set<std::string>& ids);
  void postpone_damaged_files(std::set<std::string>& ids);
  void update_memory(const std::string& id);
  void note_duplicates_of(const Memory& memory);
  std::vector<std::string> active_duplicates_of(const std::string& id);
  void write_files();
  void save_progress();

  Store store_;
  const WriteAccess* access_;
  const extract::Rulebook* rules_;
  Diagnostics* diagnostics_;
  const ExtractedClaims* extracted_;
  ClaimIndex claims_;
  CortexListing listing_;
  index::MemoryIndex memories_;
  std::vector<index::MemoryIndex::Skipped> skipped_;
  HandEdits hand_edits_;
  std::set<std::string> imported_;
  // Memories that state the same fact as one that is or was archived. Their status depends on that one.
  std::set<std::string> duplicates_;
  std::vector<std::string> obsolete_files_;
  std::vector<Memory> unwritten_;
  std::vector<Change> changes_;
};

// Journals a judge's results and updates cortex/. `decide` is given the current memories, and may be called
// more than once. Returns nothing and writes nothing if the claim index is incomplete, for example after a
// change to the rules.
std::optional<std::vector<Change>> record_judgement(const WriteAccess& access, const extract::Rulebook& rules,
                                                    Diagnostics& diagnostics,
                                                    const std::function<Judgement(CortexWriter&)>& decide);

}  // namespace om::memory

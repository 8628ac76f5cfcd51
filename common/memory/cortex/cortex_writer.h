// Brings cortex/ in line with the truth. Nothing else writes there.
//
// The order makes it safe to kill at any instant: hand edits go into the journal first; then the dreamlog
// tells what will change; then files are written and synced; then the roll and the index of memories are
// saved; and the record of what is done comes last, so the next settlement does again whatever this one left.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/memory/cortex/hand_edits.h"
#include "common/memory/cortex/judgement.h"

namespace om::memory {

// What a dream found in the turns between two bookmarks.
struct Findings {
  struct OfTurn {
    index::Doc turn;
    std::vector<extract::Claim> claims;
  };

  Bookmark from;  // The default one, if every turn was read.
  Bookmark to;
  std::uint64_t turns_read = 0;
  std::vector<OfTurn> turns;  // Those that have claims, or may have had some.
  const LocalTombstone* forgetting = nullptr;
};

// An id, or the start of one, that names nothing or more than one thing.
class UnknownId : public Error {
 public:
  using Error::Error;
  // `id` was to name one `what`, and names `found`.
  UnknownId(std::string_view what, std::string_view id, std::size_t found);
};

// Any call may throw index::Unusable; a new CortexWriter with more effort then starts over, at no loss.
class CortexWriter {
 public:
  // Without `access` it is a dry run, which writes nothing. `findings` come from a dream; without them the
  // turns that are not dreamt yet stay so.
  CortexWriter(const Store& store, const WriteAccess* access, const extract::Rulebook& rules,
               index::RefreshMode effort, Diagnostics& diagnostics, const Findings* findings = nullptr);

  // Whether the claims of the turns are at hand. After a change of rules or tombstones, or the loss of the
  // index, that takes a dream.
  bool is_complete() const { return claims_.bookmark != Bookmark{}; }
  Claims& claims() { return claims_; }
  const index::MemoryIndex& memories() const { return memories_; }

  // The ids of the memories that `start` can mean: itself alone, if it is a whole one.
  std::vector<std::string> ids_starting(const std::string& start);
  // The one such memory, of any profile if that is empty. Throws UnknownId.
  Memory resolve(const std::string& start, const std::string& profile);

  // Journals those of `memories` that are news and not forgotten. Each must have id and profile.
  void import(const std::vector<Memory>& memories);
  // Journals the verdicts, and imports the proposals.
  void record(const Judgement& judgement);
  // Journals the edits, which must be redacted. What these three journal is on disk on return.
  void revise(std::vector<Revision> revisions);

  std::vector<Change> finish();

  // What finish() writes, or would.
  std::optional<Memory> current(const std::string& id);

 private:
  void anchor_in_former_claims(const extract::Rulebook& rules);
  void journal(const std::string& lines);
  bool tells_a_forgotten_fact(const Memory& memory) const;
  bool is_news(const Memory& memory);
  std::set<std::string> ids_to_look_at();
  bool save_kept_memories(const std::set<std::string>& ids);
  void set_broken_files_aside(std::set<std::string>& ids);
  void settle(const std::string& id);
  void note_twins_of(const Memory& memory);
  std::vector<std::string> active_twins_of(const std::string& id);
  void write_files();
  void save_progress();

  Store store_;
  const WriteAccess* access_;
  const extract::Rulebook* rules_;
  Diagnostics* diagnostics_;
  const Findings* findings_;
  Claims claims_;
  CortexListing listing_;
  index::MemoryIndex memories_;
  std::vector<index::MemoryIndex::Skipped> skipped_;
  HandEdits hand_edits_;
  std::set<std::string> imported_;
  std::set<std::string> twins_;  // They tell a fact that is or was archived, so their status hangs on it.
  std::vector<std::string> obsolete_files_;
  std::vector<Memory> unwritten_;
  std::vector<Change> changes_;
};

// The one way from a judge to the journal and cortex/. `decide` sees the memories as they are now, and may be
// called again from the start. Gives nothing, and writes nothing, if what the rules found is not at hand, as
// after a change to them.
std::optional<std::vector<Change>> record_judgement(const WriteAccess& access, const extract::Rulebook& rules,
                                                    Diagnostics& diagnostics,
                                                    const std::function<Judgement(CortexWriter&)>& decide);

}  // namespace om::memory

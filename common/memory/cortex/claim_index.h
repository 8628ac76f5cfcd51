// An index of all claims, verdicts and edits, with lookup by memory id, by link and by turn. It is a cache in
// local/index/. It tracks which memories new turns affect, so that a dream derives only those again.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/util/diagnostics.h"
#include "common/extract/claims/claim.h"
#include "common/memory/cortex/dream_cursor.h"
#include "common/memory/cortex/suppressed_facts.h"
#include "common/search/index/refresh_mode.h"
#include "common/search/index/table.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/edit.h"

namespace om::memory {

// Not thread-safe. Any call may throw index::Unusable.
class ClaimIndex {
 public:
  // Opens the saved index. It starts empty if `start_empty` is set, or if the saved one is damaged or was
  // built with other rules or tombstones. Forgotten claims are never added. Writes nothing if `access` is
  // null.
  //
  // If `own` is the only tombstone added since the index was saved, the index is kept and the claims that it
  // covers are removed. In that case apply_tombstones() must have run first.
  ClaimIndex(const Store& store, const WriteAccess* access, const extract::Rulebook& rules, bool start_empty,
             const LocalTombstone* own = nullptr);
  // Opens the saved index read-only, even if other rules built it. Throws index::Unusable if there is none.
  static ClaimIndex as_saved(const Store& store, const extract::Rulebook& rules);

  DreamCursor cursor;
  // Ids of memories that the next run must derive again, for example because their file is damaged.
  std::set<std::string> postponed;

  const extract::Rulebook& rules() const { return *rules_; }
  Tombstones& tombstones() { return tombstones_; }
  // Whether the claim's fact, or a fact that it quotes, was forgotten after the claim was made.
  bool is_forgotten(const extract::Claim& claim) const;
  // Whether the memory states, in any wording, a fact that was forgotten at `said` or later.
  bool states_forgotten_fact(const Memory& memory, Time said) const;
  // The result is valid until something is added to the index.
  const SuppressedFacts& suppressed_facts();

  // Adds the journal lines that were appended since the last call.
  void read_journal(Diagnostics& diagnostics);
  void add_journal_line(std::string_view line);
  // Replaces the claims of `turn`.
  void set_turn(index::Doc turn, const std::vector<extract::Claim>& claims);
  // Removes those of a judge's proposals about the turn for which `is_outdated` returns true.
  void drop_proposals(const Turn& turn, const std::function<bool(const Memory&)>& is_outdated);
  // Removes all claims of a memory, to simulate forgetting it.
  void withdraw(std::string_view id);

  // Returns the ids of the memories that the calls above may have changed.
  std::set<std::string> touched();
  std::set<std::string> all_ids();

  // These lookups return records in time order. Pointers are valid until something is added or release() is
  // called. Verdicts are already applied: they set a claim's status, and dropped claims are omitted. So are
  // undone edits, and the claims that were journalled with them.
  std::vector<const extract::Claim*> about(std::string_view id);
  // Returns the claims that hold, or that end, `link` in the profile and project of `neighbour`.
  const std::vector<const extract::Claim*>& holding(const extract::Claim& neighbour,
                                                    const extract::Link& link);
  const std::vector<const extract::Claim*>& ending(const extract::Claim& neighbour,
                                                   const extract::Link& link);
  std::vector<const extract::Claim*> citing(std::string_view source, std::string_view turn);
  std::vector<Edit> edits_of(std::string_view id);
  std::vector<Edit> edits_anchored_in(std::string_view source, std::string_view turn);
  std::vector<Edit> edits_of_status();
  // Returns the claims made by requests such as "forget that".
  std::vector<const extract::Claim*> forget_requests();

  bool is_undone(std::string_view id, Time edited) const;
  // Returns the ids of the memories that undone edits have left in the journal, with a quote from the turn.
  std::vector<std::string> undone_citing(std::string_view source, std::string_view turn);

  // Frees the decoded claims if there are many.
  void release();
  void commit();

 private:
  void add(const extract::Claim& claim, const std::string& text, std::optional<index::Doc> turn,
           index::Place place = {});
  void read_new_lines(Diagnostics& diagnostics, const std::function<bool(std::string_view)>& is_known);
  void touch(const Edit& edit);
  void touch_undone(const std::string& id);
  void touch(const Verdict& verdict);
  void touch(const extract::Claim& claim);
  void touch_neighbours(const extract::Claim& claim);
  void clear_decoded();
  void hide(index::Doc doc);
  std::vector<Edit> find_edits(std::uint64_t key);
  void add_verdict(const Verdict& verdict, index::Place place);
  std::optional<Verdict::Ruling> ruling_on(const extract::Claim& claim);
  const extract::Claim& at(index::Doc doc);
  std::vector<const extract::Claim*> find(std::uint64_t key);
  const std::vector<const extract::Claim*>& find_cached(std::uint64_t key);

  struct Forgotten {
    Time time;
    std::vector<std::string> spares;
  };

  Store store_;
  const extract::Rulebook* rules_;
  Tombstones tombstones_;
  std::uint64_t version_;
  index::Table table_;
  ReadPositions journal_;
  json::Document document_;
  std::unordered_map<index::Doc, extract::Claim> decoded_;
  std::unordered_map<std::uint64_t, std::vector<const extract::Claim*>> by_link_;
  std::set<index::Doc> dropped_;  // The decoded claims that a verdict has dropped, or that are undone.
  std::set<std::string> touched_ids_;
  std::vector<std::uint64_t> touched_keys_;
  // Keys of turns whose claims all count as touched, including the dropped ones.
  std::vector<std::uint64_t> touched_turns_;
  // These two are built on first use.
  mutable std::optional<SignatureMap<Forgotten>> forgotten_;
  std::optional<SuppressedFacts> suppressed_facts_;
  bool began_empty_ = false;
  bool is_forgetting_ = false;  // If set, commit() erases hidden documents from disk.
};

}  // namespace om::memory

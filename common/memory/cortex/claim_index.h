// Every claim, verdict and edit, found by memory, by link and by turn. It is a cache in local/index/, and it
// is what makes the cost of a dream follow the new turns: only the memories that these touch are derived
// again.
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
#include "common/memory/cortex/bookmark.h"
#include "common/memory/cortex/silence.h"
#include "common/search/index/refresh_mode.h"
#include "common/search/index/table.h"
#include "common/store/files/progress.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/edit.h"

namespace om::memory {

// For one thread. Any call may throw index::Unusable.
class Claims {
 public:
  // Starts empty if `afresh`, or if what was saved is unusable or comes from other rules or tombstones. What
  // is forgotten never gets in. Without `access` nothing is written. What was saved just before `own` is
  // kept, less what that forgets; the journal must have been swept.
  Claims(const Store& store, const WriteAccess* access, const extract::Rulebook& rules, bool afresh,
         const OwnForgetting* own = nullptr);
  // What was saved, whichever rules it comes from, only to be read. Throws index::Unusable if there is none.
  static Claims as_saved(const Store& store, const extract::Rulebook& rules);

  Bookmark bookmark;
  // Memories whose files could not be written, because they are broken.
  std::set<std::string> postponed;

  const extract::Rulebook& rules() const { return *rules_; }
  Tombstones& tombstones() { return tombstones_; }
  // Whether its fact, or one that it quotes, was forgotten after it was said.
  bool is_forgotten(const extract::Claim& claim) const;
  // Whether it tells, in any words, a fact that was forgotten at `said` or later.
  bool tells_forgotten_fact(const Memory& memory, Time said) const;
  // Valid until a call that adds something.
  const Silence& silence();

  // Adds what is new in the journal.
  void read_journal(Diagnostics& diagnostics);
  void add_journal_line(std::string_view line);
  // Makes `claims` the claims of that turn, in the place of any that it had.
  void set_turn(index::Doc turn, const std::vector<extract::Claim>& claims);
  // Removes those of a judge's proposals about the turn for which `is_outdated` returns true.
  void drop_proposals(const Turn& turn, const std::function<bool(const Memory&)>& is_outdated);
  // Takes all the claims of a memory out: for working out what forgetting it would do.
  void withdraw(std::string_view id);

  // The memories that may have changed through those calls.
  std::set<std::string> touched();
  std::set<std::string> all_ids();

  // All in order of time, and valid until a call that adds something, or release(). A claim has the status
  // that the verdicts on it give, and one that was dropped is not among them.
  std::vector<const extract::Claim*> about(std::string_view id);
  const std::vector<const extract::Claim*>& holding(const extract::Claim& neighbour,
                                                    const extract::Link& link);
  const std::vector<const extract::Claim*>& ending(const extract::Claim& neighbour,
                                                   const extract::Link& link);
  std::vector<const extract::Claim*> citing(std::string_view source, std::string_view turn);
  std::vector<Edit> edits_of(std::string_view id);
  std::vector<Edit> edits_anchored_in(std::string_view source, std::string_view turn);
  std::vector<Edit> edits_of_status();
  std::vector<const extract::Claim*> forgettings();

  // Drops decoded claims if there are many.
  void release();
  void commit();

 private:
  void add(const extract::Claim& claim, const std::string& text, std::optional<index::Doc> turn,
           index::Place place = {});
  void read_new_lines(Diagnostics& diagnostics, const std::function<bool(std::string_view)>& is_known);
  void touch(const Edit& edit);
  void touch(const Verdict& verdict);
  void touch(const extract::Claim& claim);
  void touch_neighbours(const extract::Claim& claim);
  void forget_decoded();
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
  Progress journal_;
  json::Document document_;
  std::unordered_map<index::Doc, extract::Claim> decoded_;
  std::unordered_map<std::uint64_t, std::vector<const extract::Claim*>> by_link_;
  std::set<index::Doc> dropped_;  // Of those decoded.
  std::set<std::string> touched_ids_;
  std::vector<std::uint64_t> touched_keys_;
  std::vector<std::uint64_t> touched_turns_;  // All their claims count as touched, also the dropped ones.
  mutable std::optional<GistMap<Forgotten>> forgotten_;  // Read when it is first needed, as is the next.
  std::optional<Silence> silence_;
  bool began_empty_ = false;
  bool is_forgetting_ = false;  // What it hides must leave no trace.
};

}  // namespace om::memory

// Builds a ForgetPlan: decides what is deleted along with the targets, and how to keep everything else
// unchanged.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/memory/forget/mentions.h"
#include "common/memory/forget/targets.h"

namespace om::memory {

class Planner {
 public:
  // `writer` must be a dry run that has the claims of all `turns`. Planning modifies it, so it cannot be used
  // afterwards.
  Planner(const index::TurnIndex& turns, CortexWriter& writer, const extract::Rulebook& rules)
      : turns_(turns), writer_(writer), claims_(writer.claims()), rules_(rules) {}

  // Call this only once.
  ForgetPlan plan(const Targets& targets, const ForgetRequest& request, const Store& store);

 private:
  // Why a turn, or a claim that depends on it, is deleted.
  enum class Cause {
    kFact,   // It contains a forgotten fact. Its other memories are kept.
    kNamed,  // The user named the turn itself, so its memories are deleted too.
  };

  // In planner.cc.
  void describe_facts();
  ForgetPlan finish();
  const std::vector<index::Doc>& conversation(const std::string& id);
  std::vector<Turn> turns_before(const std::vector<index::Doc>& docs, std::size_t at) const;

  // In planner_select.cc.
  void select_turn(const Turn& turn, Cause cause);
  bool select_memory(const std::string& id);
  void note_date(std::optional<Time> time);
  void select_fact(const std::string& first);
  void select_wording(const Memory& wording, std::set<std::string>& waiting);
  void select_context_of(const extract::Claim& claim);
  void select_mentions(Reach reach);

  // In planner_preserve.cc.
  void add_neighbours(const extract::Claim& claim);
  void find_gaps();
  void read_after_gap(const std::vector<index::Doc>& docs, std::size_t at, std::size_t context, Cause cause);
  std::optional<Cause> loss_of(const extract::Claim& claim);
  void select_or_preserve_citing_memories();
  bool revives(const Memory& memory);
  void preserve_statuses();
  void set_status(const Memory& memory, Status status);

  const index::TurnIndex& turns_;
  CortexWriter& writer_;
  ClaimIndex& claims_;
  const extract::Rulebook& rules_;
  std::map<std::string, std::vector<index::Doc>> conversations_;
  std::map<index::Doc, std::size_t> positions_;  // Each turn's position in its conversation.

  // What is deleted.
  std::map<std::string, Memory> memories_;
  std::set<std::string> facts_;             // Ids of the memories whose source turns are deleted too.
  std::map<std::string, Memory> wordings_;  // Every text of those memories.
  std::map<index::Doc, Turn> deleted_turns_;
  std::map<TurnName, Cause> causes_;
  std::set<std::string> ids_;
  std::set<std::uint64_t> keys_;
  std::set<std::uint64_t> versions_;
  Tombstone tombstone_{.time = now()};

  // What is kept.
  Mentions mentions_;
  // For each memory, the remaining turns that no longer yield it once their context is deleted.
  std::map<std::string, std::map<TurnName, Cause>> orphans_;
  // The claims that each such turn still yields.
  std::map<index::Doc, std::vector<extract::Claim>> remaining_claims_;
  std::set<std::string> affected_;
  std::set<std::uint64_t> followed_;  // The links that add_neighbours() has already followed.
  std::vector<Memory> preserved_;
  ForgetPlan plan_;
};

}  // namespace om::memory

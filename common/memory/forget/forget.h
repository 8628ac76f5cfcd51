// Permanently deletes memories and turns. plan_forgetting() lists what would be deleted and writes nothing.
// forget() then deletes it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "common/extract/rules/kept_rules.h"
#include "common/memory/cortex/cortex_writer.h"
#include "common/store/config/config.h"
#include "common/store/records/turn.h"

namespace om::memory {

// Which other records that mention a fact are deleted with it.
enum class Reach {
  kNone,
  kRestating,  // Turns that restate the fact about the user, and memories that state it in other words.
  kAll,        // Also turns and memories that only share a distinctive word with it.
};

struct TurnName {
  std::string source;  // If empty, any source matches.
  std::string id;
  auto operator<=>(const TurnName&) const = default;
};

// An id may be shortened to a unique prefix.
struct ForgetRequest {
  std::vector<std::string> ids;  // Ids of memories or turns.
  // These two hold ids whose kind is known.
  std::vector<std::string> memories;
  std::vector<TurnName> turns;
  std::vector<std::string> conversations;  // Conversation ids, or the id of a turn in each.
  std::vector<std::string> projects;       // Project names, paths or repos.
  // Limits the conversations, projects and mentions. Empty means any profile.
  std::string profile{kDefaultProfile};
  Reach reach = Reach::kNone;
};

struct Mention {
  std::variant<Turn, Memory> record;
  Reach reach = Reach::kAll;        // The smallest Reach that deletes it.
  bool taken = false;               // If set, it is also in the plan's turns or memories.
  std::string excerpt;              // One printable line around the mention.
  bool in_earlier_wording = false;  // The mention is in an earlier text of the memory, still in the journal.
};

// Forgetting a memory also deletes the turns that it came from. Other memories from those turns are kept, and
// memories that it superseded become active again. Forgetting a turn, conversation or project also deletes
// the memories that have no other evidence.
struct ForgetPlan {
  std::vector<Memory> memories;
  std::vector<Turn> turns;        // Oldest first.
  std::vector<Memory> unquoted;   // Kept, but they lose their quotes from the deleted turns.
  std::vector<Mention> mentions;  // Other records that mention a fact. A larger Reach deletes more of them.
  std::vector<Memory> revived;    // Were superseded by a deleted memory, and become active again.
  std::string journal_lines;      // Lines that preserve the memories which are kept.
  Tombstone tombstone;

  bool empty() const { return tombstone.time == Time(); }
};

// Includes turns that om-dream has not processed yet, and takes no lock. Throws UnknownId for a name that
// matches nothing or several records. A memory that is already forgotten is ignored.
ForgetPlan plan_forgetting(const Store& store, const ForgetRequest& request, extract::KeptRules& rules,
                           Diagnostics& diagnostics);

// Journals the tombstone, runs a dream and purges the backups. Once the tombstone is written, readers hide
// and writers reject the records that it covers. If the later steps are interrupted, the next dream completes
// them. The caller must not hold the WriteAccess. Returns false if it reported an export or backup that it
// could not rewrite.
bool forget(const Store& store, const Config& config, const ForgetPlan& plan, extract::KeptRules& rules,
            Diagnostics& diagnostics);

// Completes a forget() that was interrupted, and applies tombstones from other devices. Call it before
// looking up what to forget: a record that can no longer be found may not have left the disk yet.
void finish_forgetting(const Store& store, const Config& config, extract::KeptRules& rules,
                       Diagnostics& diagnostics);

}  // namespace om::memory

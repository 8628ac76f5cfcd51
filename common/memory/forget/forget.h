// Forgetting: the one thing that destroys. First a plan, which writes nothing and can be shown; then the
// deed.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "common/memory/cortex/cortex_writer.h"
#include "common/store/config/config.h"
#include "common/store/records/turn.h"

namespace om::memory {

// Which of the other records that mention a fact go with it.
enum class Reach {
  kNone,
  kRestating,  // The turns that say it again of the user, and the memories that tell it in other words.
  kAll,        // Also the turns and memories that only share a telling word with it.
};

struct TurnName {
  std::string source;  // Empty for whichever has that id.
  std::string id;
  auto operator<=>(const TurnName&) const = default;
};

// Ids may be cut short, as long as only one thing starts so.
struct ForgetRequest {
  std::vector<std::string> ids;  // Of memories or turns.
  std::vector<std::string> memories;
  std::vector<TurnName> turns;
  std::vector<std::string> conversations;  // By their own id, or a turn's.
  std::vector<std::string> projects;       // By name, path or repo.
  std::string profile{kDefaultProfile};    // Of the conversations, projects and mentions; empty for any.
  Reach reach = Reach::kNone;
};

struct Mention {
  std::variant<Turn, Memory> record;
  Reach reach = Reach::kAll;        // The least that takes it.
  bool taken = false;               // Then it is among the plan's turns or memories too.
  std::string excerpt;              // Where it mentions the fact: one printable line.
  bool in_earlier_wording = false;  // Of a memory, which the journal still has.
};

// A memory goes with the turns that it came from; other memories from those turns stay, and what it had
// superseded holds again. A turn that is named, alone or by its conversation or project, goes with the
// memories that rest on nothing else.
struct ForgetPlan {
  std::vector<Memory> memories;
  std::vector<Turn> turns;        // Oldest first.
  std::vector<Memory> unquoted;   // They stay, without their quotes from those turns.
  std::vector<Mention> mentions;  // Other records that mention a fact. A plan with more reach takes more.
  std::vector<Memory> revived;    // They were superseded by one that goes.
  std::string journal_lines;      // What keeps the rest as it should be.
  Tombstone tombstone;

  bool empty() const { return tombstone.time == Time(); }
};

// Sees the turns that are not dreamt yet too, and takes no lock. Throws UnknownId for a name that means
// nothing or several things. A memory that is forgotten already is no error, and adds nothing to the plan.
ForgetPlan plan_forgetting(const Store& store, const ForgetRequest& request, Diagnostics& diagnostics);

// Journals the tombstone, dreams, and purges the backups. From the first step on no reader shows what it
// covers and no writer takes that in; if the rest is killed, the next dream finishes it. The caller must not
// hold the WriteAccess.
void forget(const Store& store, const Config& config, const ForgetPlan& plan, Diagnostics& diagnostics);

}  // namespace om::memory

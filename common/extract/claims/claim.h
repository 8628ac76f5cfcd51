// A claim: one occasion on which something was said, in a turn or in the journal. A memory is the sum of the
// claims with its id, seen against the later claims that end them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "common/extract/claims/fact.h"
#include "common/store/records/edit.h"
#include "common/store/records/verdict.h"

namespace om::extract {

struct Claim {
  enum class Origin {
    kTurn,
    kJournal,
    kForgetting,  // "Forget that": it archives what it ends, and is no memory itself.
    kModel,       // A judge's reading of a turn. It is kept in the journal, but weighs as the turn does.
  };

  Memory memory;
  Origin origin = Origin::kTurn;
  Judge judge = Judge::kRules;  // That made it, if it is of a turn.
  Time time;
  Relations relations;
  std::string rule;  // "person.rules:12", for the dreamlog.
  bool is_by_users_rule = false;
  // These two tell a prompt that was sent again from one that says the same.
  std::string prompt;
  std::string conversation;

  bool is_of_a_turn() const { return origin == Origin::kTurn || origin == Origin::kModel; }
  // Saying it again in a chat does not undo an archiving, or junk would keep coming back. Nor does an import,
  // nor an assistant that of the user.
  bool asks_again_after(const Edit& archiving) const {
    return origin == Origin::kJournal && memory.by >= std::max(archiving.by, Author::kAssistant) &&
           time > archiving.time;
  }
};

// Link keys by which a claim can be ended outright: with all that a turn said, or alone.
Link link_to_turn(std::string_view source, std::string_view id);
Link link_to_memory(std::string_view id);

// The ids in the claim's links to memories: its own, and for a quotation those that its clauses would have.
std::vector<std::string_view> ids_within(const Claim& claim);

// Whether both are of one turn, and the one quote is part of the other.
bool share_words(const Evidence& a, const Evidence& b);

// `memory` must have its id and profile.
Claim journal_claim(Memory memory, const Rulebook& rules);

// The form in which claims are cached.
Claim read_claim(json::Value object);
void write_json(json::Writer& out, const Claim& claim);

}  // namespace om::extract

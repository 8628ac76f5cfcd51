// A claim is one occasion on which a fact was stated, in a turn or in the journal. A memory is derived from
// all claims with its id, and from any later claims that end them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "common/extract/claims/memory_id.h"
#include "common/extract/claims/relations.h"
#include "common/store/records/edit.h"
#include "common/store/records/verdict.h"

namespace om::extract {

struct Claim {
  enum class Origin {
    kTurn,
    kJournal,
    kForgetRequest,  // "Forget that": archives the memories that it ends, and does not become a memory.
    kModel,  // Made from a turn by a judge. It is stored in the journal, but has the authority of a turn.
  };

  Memory memory;
  Origin origin = Origin::kTurn;
  Judge judge = Judge::kRules;  // The judge that made the claim, if it came from a turn.
  Time time;
  Relations relations;
  std::string rule;  // "person.rules:12", for the dreamlog.
  bool is_by_users_rule = false;
  // It counts only together with one from another conversation; see corrections.h. Judges do not see it.
  bool is_correction = false;
  // A hash of the prompt, and its conversation. They distinguish a resent prompt from a real repetition.
  std::string prompt;
  std::string conversation;

  bool is_from_turn() const { return origin == Origin::kTurn || origin == Origin::kModel; }
  // Whether this claim undoes `archiving`. Only a later, explicit addition by the user or an assistant does,
  // and an assistant cannot undo the user's archiving. Repeating the fact in a chat or importing it does not,
  // because unwanted memories would keep coming back.
  bool is_added_again_after(const Edit& archiving) const {
    return origin == Origin::kJournal && memory.by >= std::max(archiving.by, Author::kAssistant) &&
           time > archiving.time;
  }
};

// Links that let a later claim end all claims of one turn, or all claims of one memory.
Link link_to_turn(std::string_view source, std::string_view id);
Link link_to_memory(std::string_view id);

// Returns the claim's memory id and, for a quotation, the ids that its clauses would have as separate
// memories.
std::vector<std::string_view> ids_within(const Claim& claim);

// Whether both are from the same turn, and one quote contains the other.
bool share_words(const Evidence& a, const Evidence& b);

// `memory` must have its id and profile.
Claim journal_claim(Memory memory, const Rulebook& rules);

// Read and write the format of the claim cache.
Claim read_claim(json::Value object);
void write_json(json::Writer& out, const Claim& claim);

}  // namespace om::extract

// The turns that a model has yet to read, and how they are parted into requests.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/llm/ledger.h"
#include "common/memory/llm/settings.h"
#include "common/search/index/turn_index.h"
#include "common/store/redact/redact.h"

namespace om::llm {

struct Pending {
  index::Doc doc = 0;
  Ledger::Failures failures;
};

// For each document of `turns`, whether it is closed to every judge: hidden, of an excluded project, or read
// by the language model, whose word is the last.
std::vector<bool> closed_turns(const index::Table& turns, const Ledger& ledger, const Config& config);

// Whether the turn is make-believe or a prompt of our own, and so says nothing of the user.
bool is_not_the_users(const Turn& turn, const index::TurnIndex& turns, const extract::Rulebook& rules);

// The identity keys of the turns of which a lesser judge has made a memory or a suggestion.
std::vector<std::uint64_t> turns_with_notes(memory::Claims& claims);

// The likeliest first: those of `noted`, then the most salient, and of those the newest. But any that has
// failed comes after all the others, so that it holds none up. Only turns that the model may read are among
// them.
std::vector<Pending> pending_turns(const index::TurnIndex& turns, const Ledger& ledger,
                                   const Settings& settings, const Config& config,
                                   std::span<const std::uint64_t> noted = {});

// As much of a turn as a model gets to see.
struct Excerpt {
  Turn turn;                  // Its two texts are redacted by today's patterns.
  std::string words;          // The user's prose, without what they quoted, handed over or marked as pasted.
  std::string reply;          // The two ends of a long one; empty unless the turn shows that a fix worked.
  std::vector<Memory> notes;  // What lesser judges have made of it, for the model to rule on.
};

// Of one profile and project, so that neither sees another's turns.
struct Chunk {
  std::vector<Excerpt> excerpts;
  std::vector<Turn> wordless;    // Met on the way, with nothing in them for a model.
  std::vector<index::Doc> docs;  // Of both.
};

class Chunker {
 public:
  Chunker(const Store& store, const Config& config, const Settings& settings);

  // The first of `pending` that has words, and the next that fit beside it. One that has failed goes alone.
  Chunk next(const index::TurnIndex& turns, memory::Claims& claims, std::span<const Pending> pending,
             std::size_t most_turns) const;

  // As many as the reply has room to answer.
  std::size_t most_turns() const { return most_turns_; }
  const extract::Rulebook& rules() const { return rules_; }
  const Redactor& redactor() const { return redactor_; }

 private:
  Excerpt excerpt_of(Turn turn, const index::TurnIndex& turns, memory::Claims& claims) const;

  extract::Rulebook rules_;
  Redactor redactor_;
  std::uint64_t room_;
  std::size_t most_turns_;
};

}  // namespace om::llm

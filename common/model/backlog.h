// The turns that a model has yet to read, and how they are parted into requests.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/index/turn_index.h"
#include "common/model/ledger.h"
#include "common/model/settings.h"
#include "common/redact/redact.h"
#include "common/rules/rulebook.h"

namespace om::model {

struct Pending {
  index::Doc doc = 0;
  Ledger::Failures failures;
};

// The most salient first, and of those the newest; but any that has failed after all the others, so that it
// holds none up. Turns of excluded projects are not among them. Only the index is read.
std::vector<Pending> pending_turns(const index::Table& turns, const Ledger& ledger, const Settings& settings,
                                   const Config& config);

// As much of a turn as a model gets to see.
struct Excerpt {
  Turn turn;          // Its two texts are redacted by today's patterns.
  std::string words;  // The user's own: nothing pasted, quoted or played.
  std::string reply;  // The two ends of a long one.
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
  Chunk next(const index::TurnIndex& turns, std::span<const Pending> pending, std::size_t most_turns) const;

  // As many as the reply has room to answer.
  std::size_t most_turns() const { return most_turns_; }
  const Rulebook& rules() const { return rules_; }
  const Redactor& redactor() const { return redactor_; }

 private:
  Excerpt excerpt_of(Turn turn, const index::TurnIndex& turns) const;

  Rulebook rules_;
  Redactor redactor_;
  std::uint64_t room_;
  std::size_t most_turns_;
};

}  // namespace om::model

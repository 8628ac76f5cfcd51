// Finds the turns that a language model has not read yet, and groups them into requests.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/llm/judge_log.h"
#include "common/memory/llm/settings.h"
#include "common/search/index/turn_index.h"
#include "common/store/redact/redact.h"

namespace om::llm {

struct Pending {
  index::Doc doc = 0;
  JudgeLog::Failures failures;
};

// Returns, for each document of `turns`, whether judges must skip it: it is hidden, its project is excluded,
// or the language model (the highest judge) has already read it.
std::vector<bool> skipped_turns(const index::Table& turns, const JudgeLog& judge_log, const Config& config);

// Whether the turn is role-play or one of OneMemory's own prompts, and so says nothing about the user.
bool says_nothing_about_user(const Turn& turn, const index::TurnIndex& turns, const extract::Rulebook& rules);

// Returns the identity keys of the turns from which a lower judge made a memory or a suggestion.
std::vector<std::uint64_t> turns_with_notes(memory::ClaimIndex& claims);

// Returns the unread turns that the model is allowed to read. Those in `noted` come first, then the most
// salient, then the newest. Turns that failed before come last, so that they do not delay the others.
std::vector<Pending> pending_turns(const index::TurnIndex& turns, const JudgeLog& judge_log,
                                   const Settings& settings, const Config& config,
                                   std::span<const std::uint64_t> noted = {});

// The parts of a turn that are sent to the model.
struct Excerpt {
  Turn turn;                  // Its two texts are redacted with the current patterns.
  std::string words;          // The user's own prose, without quoted, attached or pasted text.
  std::string reply;          // The reply's start and end. Empty unless the turn shows that a fix worked.
  std::vector<Memory> notes;  // The memories that lower judges made from it, for the model to rule on.
};

// The turns of one request. They share a profile and a project, so that those are never mixed.
struct Chunk {
  std::vector<Excerpt> excerpts;
  std::vector<Turn> empty_turns;  // Turns that were skipped because they have no text to send.
  std::vector<index::Doc> docs;   // The documents of both lists.
};

class Chunker {
 public:
  Chunker(const Store& store, const Config& config, const Settings& settings);

  // Returns the first pending turn that has text, and as many later ones as fit. A turn that failed before is
  // sent alone.
  Chunk next(const index::TurnIndex& turns, memory::ClaimIndex& claims, std::span<const Pending> pending,
             std::size_t most_turns) const;

  // The number of turns that the model's reply has room for.
  std::size_t most_turns() const { return most_turns_; }
  const extract::Rulebook& rules() const { return rules_; }
  const Redactor& redactor() const { return redactor_; }

 private:
  Excerpt excerpt_of(Turn turn, const index::TurnIndex& turns, memory::ClaimIndex& claims) const;

  extract::Rulebook rules_;
  Redactor redactor_;
  std::uint64_t room_;
  std::size_t most_turns_;
};

}  // namespace om::llm

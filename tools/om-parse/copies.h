// Keeps one set of turns for a chat that both an agent and SpecStory recorded.
//
// SpecStory's copy names the agent's session, but has no ids for its messages. If the original is known, the
// copy is dropped. If the copy was stored first, the original's turns get the copy's ids as aliases.
//
// In 2025, copies of the chats of Cursor and Copilot named no session. Those copies, and the two editors'
// turns from that time, get an alias that is made from their words.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "common/search/index/turn_index.h"
#include "tools/om-parse/batch.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse {

// Starts the conversation id of a copy that names no session.
constexpr std::string_view kUnnamedCopy = "specstory ";

// Use one for each pass, and show it the originals before the copies. It never writes to the store.
class Copies {
 public:
  explicit Copies(Store store) : store_(std::move(store)) {}

  // Returns whether to print `item`, and may add an alias to it.
  bool admit(Item& item);

 private:
  // Which records of a conversation the store has, or had until they were forgotten.
  struct Recorded {
    bool original = false;
    bool copy = false;
  };
  Recorded look_up(Turn turn);
  void name_by_words(Item& item);
  void name_as_in_copy(Item& item);

  Store store_;
  Diagnostics silent_{"", [](std::string_view) {}};  // Damage in the store is om-score's to report.
  std::optional<index::TurnIndex> index_;
  std::unordered_set<std::string> originals_;  // The conversations that this pass has printed.

  // These describe the last item that was checked.
  std::string conversation_;
  const Source* source_ = nullptr;
  Recorded recorded_;
  TurnNames names_;
  std::string first_prompt_;  // Its digest.
  std::string unanswered_;    // The prompts since the last reply, as a copy joins them.
};

}  // namespace om::parse

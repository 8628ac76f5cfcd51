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
  Copies(Store store, std::string usual_profile)
      : store_(std::move(store)), usual_profile_(std::move(usual_profile)) {}

  // Removes the items that must not be printed, and may add aliases to the others.
  void filter(std::vector<Item>& items);

 private:
  // Which records of a conversation the store has, or had until they were forgotten.
  struct Recorded {
    bool original = false;
    bool copy = false;
  };
  void admit(Item item, std::vector<Item>& admitted);
  Recorded look_up(Turn turn);
  void name_by_words(Item& item);
  void match_with_copy(Item item, std::vector<Item>& admitted);
  bool was_forgotten(const std::string& name, const Turn& turn);

  Store store_;
  std::string usual_profile_;
  std::optional<std::vector<Tombstone>> tombstones_;
  Diagnostics silent_{"", [](std::string_view) {}};  // Damage in the store is om-score's to report.
  std::optional<index::TurnIndex> index_;
  std::unordered_set<std::string> originals_;  // The conversations that this pass has printed.

  // These describe the last item that was checked.
  std::string conversation_;
  const Source* source_ = nullptr;
  Recorded recorded_;
  TurnNames names_;
  std::string first_prompt_;          // Its digest.
  std::string unanswered_;            // The prompts since the last reply, as a copy joins them.
  std::size_t unanswered_items_ = 0;  // How many of them are at the end of the admitted items.
};

}  // namespace om::parse

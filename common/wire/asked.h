// The recent turns of chat sites, where a regenerated or continued reply comes without the user's text.
#pragma once

#include <string>

#include "common/store/records/turn.h"
#include "common/wire/recent.h"

namespace om::wire {

// For Decoder::shared().
class Asked {
 public:
  // Keeps the turn under the id of its prompt, and knows its last reply as an answer to that.
  void remember(const Turn& turn) {
    if (turn.id.empty() || turn.user.empty()) return;
    turns_.put(turn.id, turn, turn.user.size() + turn.assistant.size());
    if (!turn.aliases.empty()) prompt_ids_.put(turn.aliases.back(), turn.id, turn.id.size());
  }

  // If `turn` has no user text, takes it from the turn of the message `parent_id`. Where that message is the
  // reply, `turn` continues it.
  void recall(const std::string& parent_id, Turn& turn) {
    const std::string* prompt_id = prompt_ids_.find(parent_id);
    const Turn* earlier = turns_.find(prompt_id != nullptr ? *prompt_id : parent_id);
    if (earlier == nullptr || !turn.user.empty()) return;
    if (prompt_id != nullptr && !turn.assistant.empty() && !turn.assistant.starts_with(earlier->assistant)) {
      turn.assistant = earlier->assistant + "\n\n" + turn.assistant;
    }
    turn.id = earlier->id;
    turn.user = earlier->user;
    turn.time = earlier->time;
  }

 private:
  Recent<Turn> turns_{kMiB};
  Recent<std::string> prompt_ids_{64 * kKiB};  // By the id of a reply.
};

}  // namespace om::wire

// Remembers recent turns of chat sites, because a regenerated or continued reply arrives without its prompt.
#pragma once

#include <string>

#include "common/store/records/turn.h"
#include "common/wire/recent.h"

namespace om::wire {

// Obtained through Decoder::shared().
class RecentTurns {
 public:
  // Stores the turn under the id of its prompt, and maps the id of its last reply to that.
  void remember(const Turn& turn) {
    if (turn.id.empty() || turn.user.empty()) return;
    turns_.put(turn.id, turn, turn.user.size() + turn.assistant.size());
    if (!turn.aliases.empty()) prompt_ids_.put(turn.aliases.back(), turn.id, turn.id.size());
  }

  // If `turn` has no prompt, copies it from the turn that contains the message `parent_id`. If that message
  // is a reply, `turn` continues it.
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
  Recent<std::string> prompt_ids_{64 * kKiB};  // Keyed by the id of a reply.
};

}  // namespace om::wire

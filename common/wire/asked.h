// The recent turns of chat sites, where a regenerated or continued reply comes without the user's text.
#pragma once

#include <string>

#include "common/records/turn.h"
#include "common/wire/recent.h"

namespace om::wire {

// For Decoder::shared().
class Asked {
 public:
  // Keeps the prompt under the id of its message, and knows the last reply as an answer to it.
  void remember(const Turn& turn) {
    if (turn.id.empty() || turn.user.empty()) return;
    prompts_.put(turn.id, {turn.id, turn.user, turn.time}, turn.id.size() + turn.user.size());
    if (!turn.aliases.empty()) prompt_ids_.put(turn.aliases.back(), turn.id, turn.id.size());
  }

  // If `turn` has no user text, takes it from the turn that the message `parent_id` belongs to.
  void recall(const std::string& parent_id, Turn& turn) {
    const std::string* prompt_id = prompt_ids_.find(parent_id);
    const Prompt* prompt = prompts_.find(prompt_id != nullptr ? *prompt_id : parent_id);
    if (prompt == nullptr || !turn.user.empty()) return;
    turn.id = prompt->id;
    turn.user = prompt->text;
    turn.time = prompt->time;
  }

 private:
  struct Prompt {
    std::string id;
    std::string text;
    std::optional<Time> time;
  };

  Recent<Prompt> prompts_;
  Recent<std::string> prompt_ids_{64 * kKiB};  // By the id of a reply.
};

}  // namespace om::wire

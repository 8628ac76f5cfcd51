// Finds a secret that the user gives on its own, in answer to a question in the previous reply.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/store/records/turn.h"

namespace om {

// The kind of secret that a reply asks for. Later values allow more ordinary-looking words to count as the
// secret.
enum class Asked { kNothing, kPerhaps, kKey, kPassword, kPassphrase };

Asked asked_in(std::string_view reply);

// Returns the parts of `prompt` that give the requested secret.
std::vector<std::string_view> answer_in(std::string_view prompt, Asked asked);

// Tracks what each conversation in a stream of turns last asked for. Turns without a conversation id are
// grouped by source and project.
class Dialogues {
 public:
  // Records the turn, and returns what the turn before it asked for, or nullopt if no earlier turn has been
  // seen.
  std::optional<Asked> follow(const Turn& turn);

 private:
  struct Step {
    std::uint64_t turn;
    std::optional<Time> time;
    Asked asked;
  };
  // For each conversation: its first turn, the turns that ask for a secret, and the turn after each of those.
  std::unordered_map<std::uint64_t, std::vector<Step>> conversations_;
};

}  // namespace om

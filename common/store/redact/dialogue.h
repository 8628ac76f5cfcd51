// A password that is given alone is known only by the question before it, which is in another turn.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/store/records/turn.h"

namespace om {

// What a reply asks for. The later in this list, the plainer the words that can be the secret.
enum class Asked { kNothing, kPerhaps, kKey, kPassword, kPassphrase };

Asked asked_in(std::string_view reply);

// The parts of `prompt` that give what was asked for.
std::vector<std::string_view> answer_in(std::string_view prompt, Asked asked);

// Follows the conversations in a stream of turns. Turns that name none are one for each source and project.
class Dialogues {
 public:
  // What the turn before this one asked for; nothing, if none before it has come by.
  std::optional<Asked> follow(const Turn& turn);

 private:
  struct Step {
    std::uint64_t turn;
    std::optional<Time> time;
    Asked asked;
  };
  // Of each, the first turn, those that ask, and the one after each of those.
  std::unordered_map<std::uint64_t, std::vector<Step>> conversations_;
};

}  // namespace om

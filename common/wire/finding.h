// What a decoder makes of one reply.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "common/store/records/turn.h"

namespace om::wire {

enum class Verdict : std::uint8_t {
  kTurn,
  kHistory,     // A turn from a conversation that the page loaded.
  kStep,        // No turn yet: the reply calls a tool, or goes on in another exchange.
  kSide,        // No one typed this: a title, a summary, a subagent's task.
  kFailed,      // The service answered with an error.
  kChallenged,  // The site took the client for a bot.
  kNothing,     // A turn was to be expected, and none could be read.
};

struct Finding {
  Verdict verdict = Verdict::kNothing;
  std::string reason;  // Why there is no turn. Never quotes the exchange.
  // Not redacted. Without an `id` if the service gives none that is unique. Where the verdict is no turn, it
  // holds what is known, such as the conversation.
  Turn turn;
  bool is_from_agent = false;
  std::string folder;  // Where an agent says that it works.
  // Whether the user chose a chat that the service does not keep. Most say so only in its first request.
  std::optional<bool> temporary;
  bool may_be_temporary = false;  // The site has such chats, and this format does not mark them.

  bool is_turn() const { return verdict == Verdict::kTurn || verdict == Verdict::kHistory; }
};

using FindingSink = std::function<void(Finding)>;

}  // namespace om::wire

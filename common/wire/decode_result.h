// The result of decoding one reply.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "common/store/records/turn.h"

namespace om::wire {

enum class ResultKind : std::uint8_t {
  kTurn,
  kHistory,     // A turn from a conversation that the page loaded.
  kStep,        // Not a turn yet: the reply calls a tool, or continues in another exchange.
  kBackground,  // A request that the user did not type, such as for a title, a summary or a subagent.
  kFailed,      // The service answered with an error.
  kChallenged,  // The site answered with a bot check.
  kUnreadable,  // A turn was expected, but none could be read.
};

struct DecodeResult {
  ResultKind kind = ResultKind::kUnreadable;
  std::string reason;  // Why there is no turn. Never quotes the exchange.
  // Not redacted. `id` is empty if the service gives no unique one. If the result is not a turn, this holds
  // whatever is known, such as the conversation.
  Turn turn;
  bool is_from_agent = false;
  std::string folder;  // The working directory that an agent reports.
  // Whether the user chose a chat that the service does not save. Most services show this only in the first
  // request of the chat.
  std::optional<bool> temporary;
  bool may_be_temporary = false;  // The site has temporary chats, but this format does not mark them.

  bool is_turn() const { return kind == ResultKind::kTurn || kind == ResultKind::kHistory; }
};

using ResultSink = std::function<void(DecodeResult)>;

}  // namespace om::wire

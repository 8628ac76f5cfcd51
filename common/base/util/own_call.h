// The marks of a call that we make to a model through an agent such as `claude -p`. The agent runs our hooks,
// starts om-mcp, writes a transcript and may go through om-capture, and none of that must be learnt from.
#pragma once

#include <string_view>

namespace om {

// The command gets this variable, and runs in a folder of this name: an agent may pass on only one of them.
constexpr std::string_view kOwnCallVariable = "ONEMEMORY_OWN_CALL";
constexpr std::string_view kOwnCallFolder = "onememory-own-call";

// Opens every prompt. Transcripts outlast versions, so it never changes.
constexpr std::string_view kOwnPromptMark =
    "[OneMemory extraction request: automatic, and no message from the user.]\n";

// The command may have put words of its own in front.
constexpr bool is_own_prompt(std::string_view text) {
  return text.find(kOwnPromptMark) != std::string_view::npos;
}

}  // namespace om

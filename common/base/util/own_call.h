// Markers for the requests that OneMemory itself sends to a model through an agent such as `claude -p`. The
// agent runs our hooks, starts om-mcp, writes a transcript and may go through om-capture. These markers keep
// all of that out of the store.
#pragma once

#include <string_view>

namespace om {

// The agent is started with this variable and in a folder of this name, because it may pass on only one of
// the two.
constexpr std::string_view kOwnCallVariable = "ONEMEMORY_OWN_CALL";
constexpr std::string_view kOwnCallFolder = "onememory-own-call";

// The first line of each such prompt. It must never change, because old transcripts contain it.
constexpr std::string_view kOwnPromptMark =
    "[OneMemory extraction request: automatic, and no message from the user.]\n";

// Searches the whole text, because the agent may put its own words before the prompt.
constexpr bool is_own_prompt(std::string_view text) {
  return text.find(kOwnPromptMark) != std::string_view::npos;
}

}  // namespace om

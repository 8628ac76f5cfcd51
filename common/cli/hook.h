// What the two hook commands share: the event that an agent sends, and the promise never to be in its way.
// See onememory-hooks(7).
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "common/store/files/store.h"

namespace om::cli {

enum class Agent { kClaudeCode, kCodex, kGeminiCli };

// The agent's name as a source.
std::string_view name_of(Agent agent);

// A field that the agent did not send, or sent with another type, is empty.
struct HookEvent {
  Agent agent = Agent::kClaudeCode;  // No agent names itself, so this is told from the other fields.
  std::string name;                  // As the agent spells it, such as "SessionStart".
  std::string session;
  std::string transcript;
  std::string folder;
  std::string cause;  // Of a SessionStart: "startup", "resume", "compact" and so on.
  std::string prompt;
};

// Whether the command line has --hook, however wrong it is otherwise. The exit status must then be 0, because
// to an agent 2 means "block the prompt".
bool runs_as_hook(int argc, char** argv);

// Whether the agent that started this process is answering a question of ours. See base/own_call.h.
bool is_inside_own_call();

// Reads stdin to its end. Throws Error unless it holds a JSON object. Inside our own call every field is
// empty, which leaves a hook nothing to do.
HookEvent read_hook_event();

// Notes the time in local/hooks/, for om-status. Returns false if the store cannot be written.
bool note_hook_fired(const Store& store, const HookEvent& event);

// Ends the process with status 0 once `limit` has passed, wherever it hangs, having written `last_words` (a
// literal) to stdout. A later call replaces an earlier one; a limit of 0 lifts it.
void give_up_after(std::chrono::milliseconds limit, const char* last_words = "");

}  // namespace om::cli

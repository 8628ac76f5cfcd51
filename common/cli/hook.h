// Code shared by om-grep --hook and om-parse --hook: reading the event that an agent sends, and a time limit
// that keeps a hook from holding up the agent. See onememory-hooks(7).
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "common/cli/hook_command.h"
#include "common/store/files/store.h"

namespace om::cli {

// How the hooks treat one agent.
struct Agent {
  // Where the agent looks for the text that a hook adds.
  enum class Reply {
    kNested,          // hookSpecificOutput.additionalContext
    kNestedAndOnTop,  // That, and a top-level additionalContext.
    kCursor,          // additional_context
  };
  // When a session gets the working memory.
  enum class Opening {
    kAtStart,
    kAtFirstPrompt,
    kAtFirstEvent,  // Whichever of the two comes first, and again on resuming.
  };

  std::string_view name;  // The source of its turns.
  Reply reply = Reply::kNested;
  Opening opening = Opening::kAtStart;
  // True if it also runs the hooks in Claude Code's settings, so that two of ours may get the same event.
  bool may_call_twice = false;
  // False if its events do not name the file that holds its turns. om-parse then searches the usual places.
  bool names_transcript = true;
  // How long after the end of a turn it writes the turn to its transcript.
  std::chrono::milliseconds write_delay{0};
};

// A field that the agent did not send, or sent with another type, is empty.
struct HookEvent {
  Agent agent;
  std::string name;  // As the agent spells it, such as "SessionStart".
  std::string session;
  std::string transcript;
  std::string folder;
  std::string cause;  // Why the session starts: "startup", "resume", "compact" and so on.
  std::string prompt;
  std::optional<FailedCommand> failed;

  bool is_start() const { return name == "SessionStart" || name == "sessionStart"; }
  bool is_prompt() const {
    return name == "UserPromptSubmit" || name == "BeforeAgent" || name == "beforeSubmitPrompt";
  }
};

// Whether the command line has --hook, even if it is otherwise invalid. The exit status must then be 0,
// because agents take status 2 to mean "block the prompt".
bool runs_as_hook(int argc, char** argv);

// Whether om-dream is running the calling agent as its language model. See base/util/own_call.h.
bool is_inside_own_call();

// Reads all of stdin. Throws Error unless it holds a JSON object. If is_inside_own_call(), returns an empty
// event, so that the hook does nothing.
HookEvent read_hook_event();

// Records the time in local/hooks/, for om-status. Returns false if the store cannot be written.
bool note_hook_fired(const Store& store, const HookEvent& event);

// Whether, by those times, an agent other than `apart_from` was given a prompt and has not ended a turn
// since.
bool has_unended_turn(const Store& store, std::string_view apart_from);

// Once `limit` has passed, writes `output` (a string literal) to stdout and exits with status 0, even from a
// blocked system call. A later call replaces an earlier one, and a limit of 0 cancels it.
void give_up_after(std::chrono::milliseconds limit, const char* output = "");

}  // namespace om::cli

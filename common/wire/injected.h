// The text that each agent adds to messages in the user's role. om-parse applies the signs of the
// transcript's own agent, and om-capture applies those of all agents. Both must find the same prompt, so that
// a turn that is captured and also parsed is stored once.
//
// Cleaning a message has two steps. The first uses the constants and take_ functions here. Ids and aliases
// are hashes of its result, so it must never change. The second is each agent's typed_text(), and new rules
// belong there.
#pragma once

#include <string>
#include <string_view>

#include "common/wire/client_blocks.h"
#include "common/wire/markup.h"

namespace om::wire {

using namespace std::string_view_literals;

namespace claude_code_signs {
// Elements that come before a prompt.
constexpr Names kContext{"system-reminder"sv, "ide_opened_file"sv,         "ide_selection"sv,
                         "ide_diagnostics"sv, "user-prompt-submit-hook"sv, "session-start-hook"sv};
// Elements that report on background work.
constexpr Names kNotices{"task-notification"sv, "bash-notification"sv};
// Elements that replace a prompt: a command, its output, or another agent's message.
constexpr Names kCommands{"command-name"sv,         "command-message"sv,      "local-command-stdout"sv,
                          "local-command-stderr"sv, "local-command-caveat"sv, "bash-input"sv,
                          "bash-stdout"sv,          "bash-stderr"sv,          "user-memory-input"sv,
                          "teammate-message"sv};
constexpr Names kInterruptions{"[Request interrupted by user]"sv,
                               "[Request interrupted by user for tool use]"sv};
constexpr std::string_view kSummary = "This session is being continued from a previous conversation";

// Removes hooks' notices and the model's own plan. `is_plan` says that the transcript marks it as a plan.
TypedText typed_text(std::string_view message, bool is_plan = false);
}  // namespace claude_code_signs

namespace codex_signs {
constexpr Names kContext{"user_instructions"sv, "environment_context"sv, "subagent_notification"sv, "skill"sv,
                         "hook_prompt"sv};
// Elements that end a turn.
constexpr Names kEndings{"turn_aborted"sv, "user_shell_command"sv};
constexpr std::string_view kInstructions = "# AGENTS.md instructions";
constexpr std::string_view kEditorContext = "# Context from my IDE setup:";

// Removes an editor's list of open files, if a request follows it.
bool take_editor_context(std::string_view& text);

// Removes the app's preamble, the model's own plan and the templates of commands. Comments that the person
// attached to a diff or a reply are kept.
TypedText typed_text(std::string_view message);
}  // namespace codex_signs

namespace gemini_cli_signs {
constexpr Names kContext{"session_context"sv, "state_snapshot"sv, "hook_context"sv};
// The contents of the files that a prompt names come after this line.
constexpr std::string_view kFiles = "--- Content from referenced files ---";

// Removes the wrapping of a hint that was typed while the agent worked, and reports on background commands.
TypedText typed_text(std::string_view message);
}  // namespace gemini_cli_signs

namespace openclaw_signs {
// The openings of the prompts that OpenClaw sends itself.
constexpr Names kOwnPrompts{"Read HEARTBEAT.md if it exists"sv,
                            "[OpenClaw heartbeat poll]"sv,
                            "A new session was started via /new"sv,
                            "Pre-compaction memory flush"sv,
                            "[Inter-session message]"sv,
                            "[cron:"sv,
                            "[Subagent Context]"sv};
constexpr std::string_view kContextMark = "⟦openclaw:ctx⟧";

std::string without_internal_context(std::string_view text);
// Removes a time stamp, or a heading with a fenced block of metadata, and the white space after it.
bool take_preamble(std::string_view& text);

// Removes a chat channel's envelope, system events, attachment notes and the framing of queued messages.
TypedText typed_text(std::string_view message);
}  // namespace openclaw_signs

namespace opencode_signs {
// Removes the templates of the built-in commands, and keeps their arguments.
TypedText typed_text(std::string_view message);
}  // namespace opencode_signs

}  // namespace om::wire

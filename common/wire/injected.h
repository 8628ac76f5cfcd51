// What each agent puts into messages in the user's role. A transcript is read with its own agent's signs, and
// a request on the wire, which any of them may have sent, with all. Both must find the same prompt, or a turn
// and its twin would differ.
#pragma once

#include <string>
#include <string_view>

#include "common/wire/markup.h"

namespace om::wire {

using namespace std::string_view_literals;

namespace claude_code_signs {
// Elements before a prompt.
constexpr Names kContext{"system-reminder"sv, "ide_opened_file"sv,         "ide_selection"sv,
                         "ide_diagnostics"sv, "user-prompt-submit-hook"sv, "session-start-hook"sv};
// Elements that tell of work in the background.
constexpr Names kNotices{"task-notification"sv, "bash-notification"sv};
// Elements in the place of a prompt: a command, its output, or another agent's message.
constexpr Names kCommands{"command-name"sv,         "command-message"sv,      "local-command-stdout"sv,
                          "local-command-stderr"sv, "local-command-caveat"sv, "bash-input"sv,
                          "bash-stdout"sv,          "bash-stderr"sv,          "user-memory-input"sv,
                          "teammate-message"sv};
constexpr Names kInterruptions{"[Request interrupted by user]"sv,
                               "[Request interrupted by user for tool use]"sv};
constexpr std::string_view kSummary = "This session is being continued from a previous conversation";
}  // namespace claude_code_signs

namespace codex_signs {
constexpr Names kContext{"user_instructions"sv, "environment_context"sv, "subagent_notification"sv, "skill"sv,
                         "hook_prompt"sv};
// Elements that end a turn.
constexpr Names kEndings{"turn_aborted"sv, "user_shell_command"sv};
constexpr std::string_view kInstructions = "# AGENTS.md instructions";
constexpr std::string_view kEditorContext = "# Context from my IDE setup:";

// Takes off what an editor says of its open files, if a request follows that.
bool take_editor_context(std::string_view& text);
}  // namespace codex_signs

namespace gemini_cli_signs {
constexpr Names kContext{"session_context"sv, "state_snapshot"sv, "hook_context"sv};
// The files that a prompt names follow it under this line.
constexpr std::string_view kFiles = "--- Content from referenced files ---";
}  // namespace gemini_cli_signs

namespace openclaw_signs {
// How the prompts start that it sends itself.
constexpr Names kOwnPrompts{"Read HEARTBEAT.md if it exists"sv,
                            "[OpenClaw heartbeat poll]"sv,
                            "A new session was started via /new"sv,
                            "Pre-compaction memory flush"sv,
                            "[Inter-session message]"sv,
                            "[cron:"sv,
                            "[Subagent Context]"sv};
constexpr std::string_view kContextMark = "⟦openclaw:ctx⟧";

std::string without_internal_context(std::string_view text);
// Takes off a time stamp, or a heading with a fenced block of metadata, and the white space after it.
bool take_preamble(std::string_view& text);
}  // namespace openclaw_signs

}  // namespace om::wire

#include "common/wire/prompt.h"

#include <algorithm>
#include <array>

#include "common/base/strings.h"
#include "common/wire/decoder.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

using namespace std::string_view_literals;

// Elements of context. They count only at the start of a part: people do name them in a sentence.
constexpr std::array kContextTags{"environment_context"sv,     "hook_context"sv,      "hook_prompt"sv,
                                  "bash-notification"sv,       "ide_diagnostics"sv,   "session-start-hook"sv,
                                  "user-prompt-submit-hook"sv, "ide_opened_file"sv,   "ide_selection"sv,
                                  "local-command-caveat"sv,    "session_context"sv,   "skill"sv,
                                  "subagent_notification"sv,   "task-notification"sv, "turn_aborted"sv,
                                  "user_instructions"sv,       "user_shell_command"sv};

// Whole parts of context: the prompt before them still stands.
constexpr std::array kContextOpenings{"# AGENTS.md instructions"sv,
                                      "Another language model started to solve this problem"sv,
                                      "Base directory for this skill:"sv,
                                      "Called the Read tool with the following input:"sv,
                                      "Stop hook feedback:"sv,
                                      "This session is being continued from a previous conversation"sv};

// Prompts that the client wrote: the reply to them is no answer to a person.
constexpr std::array kClientOpenings{"<bash-input>"sv,
                                     "<bash-stdout>"sv,
                                     "<user-memory-input>"sv,
                                     "<local-command-stderr>"sv,
                                     "<local-command-stdout>"sv,
                                     "<teammate-message"sv,
                                     "[Inter-session message]"sv,
                                     "[OpenClaw heartbeat poll]"sv,
                                     "[Request interrupted by user"sv,
                                     "[SUGGESTION MODE"sv,
                                     "A new session was started via /new"sv,
                                     "CRITICAL: Respond with TEXT ONLY"sv,
                                     "Pre-compaction memory flush"sv,
                                     "Read HEARTBEAT.md if it exists"sv,
                                     "The user stepped away"sv,
                                     "You are performing a CONTEXT CHECKPOINT COMPACTION"sv,
                                     "Your task is to create a detailed summary"sv};

constexpr std::string_view kInterjection = "The user sent a new message while you were working:";

bool opens_with_any(std::string_view text, std::span<const std::string_view> openings) {
  return std::ranges::any_of(openings, [&](std::string_view opening) { return text.starts_with(opening); });
}

// Empty if there is no `mark`.
std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : trim(text.substr(at + mark.size()));
}

std::string without_spans(std::string_view text, std::string_view open, std::string_view close) {
  std::string kept;
  for (std::size_t start = text.find(open); start != std::string_view::npos; start = text.find(open)) {
    const std::size_t end = text.find(close, start);
    if (end == std::string_view::npos) break;
    kept += text.substr(0, start);
    text.remove_prefix(end + close.size());
  }
  return kept += text;
}

// OpenClaw's "[Fri 2026-12-25 11:42 UTC] ".
bool opens_with_stamp(std::string_view text) {
  return text.size() > 21 && text[0] == '[' && text[4] == ' ' && parse_time(text.substr(5, 16)) &&
         contains(text.substr(21, 16), "] ");
}

// Returns `text` itself if no context opens it.
std::string_view without_first_context(std::string_view text) {
  if (opens_with_any(text, kContextOpenings)) return "";
  if (text.starts_with("# Context from my IDE setup:")) return text_after(text, "## My request for Codex:");
  if (opens_with_stamp(text)) return text_after(text, "] ");
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if ((contains(first_line, "(untrusted") || contains(first_line, "⟦openclaw:ctx⟧")) &&
      text.substr(first_line.size()).starts_with("\n```json\n")) {
    return text_after(text.substr(first_line.size() + 2), "\n```");
  }
  for (const std::string_view tag : kContextTags) {
    std::string_view rest = text;
    if (consume(rest, "<") && consume(rest, tag) && consume(rest, ">")) {
      // One that is never closed is something that a person typed.
      const std::string close = "</" + std::string(tag) + ">";
      return contains(rest, close) ? text_after(rest, close) : text;
    }
  }
  return text;
}

// Empty if all of the part is context.
std::string typed_text(std::string_view part) {
  std::string_view inner = trim(part);
  consume(inner, "<system-reminder>\n");
  if (consume(inner, kInterjection)) return std::string(trim(inner.substr(0, inner.rfind("\n\n"))));

  const std::string bare =
      without_spans(without_spans(part, "<system-reminder>", "</system-reminder>"),
                    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>");
  std::string_view text = trim(bare);
  const std::size_t whole = text.size();
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = without_first_context(text);
  }
  return std::string(text.size() == whole && bare.size() == part.size() ? part : text);
}

}  // namespace

void PromptFinder::read_context(std::string_view text) {
  for (const std::string_view mark :
       {"<cwd>"sv, "orking directory: "sv, "Workspace Directories:**\n  - "sv}) {
    const std::string_view rest = text_after(text, mark);
    if (rest.starts_with('/')) folder_ = trim(rest.substr(0, rest.find_first_of("<\n")));
  }
}

void PromptFinder::instructions(json::Value content) {
  read_context(content.str());
  for (const json::Value part : content.items()) read_context(part["text"].str());
}

void PromptFinder::text(std::string_view part) {
  const std::string typed = typed_text(part);
  const std::string_view opening = trim(part);
  if (opening.starts_with("<environment_context>") || opening.starts_with("<session_context>") ||
      opening.starts_with("<system-reminder>\n# Environment")) {
    read_context(opening);
  }
  const std::string_view start = trim(typed);
  rest_is_files_ = rest_is_files_ || start.starts_with("--- Content from referenced files ---");
  if (start.empty() || rest_is_files_) return;

  const bool is_command = start.starts_with("<command-name>") || start.starts_with("<command-message>");
  if (is_command || expects_expansion_ || opens_with_any(start, kClientOpenings)) {
    is_clients_ = true;
    typed_.clear();
  } else {
    add_part(typed_, typed);
  }
  expects_expansion_ = is_command;
}

void PromptFinder::end_message(std::string_view id) {
  // A picture that follows a tool call is the tool's, and leaves the prompt standing.
  if (!typed_.empty() || is_clients_ || (has_attachment_ && answered_)) {
    prompt_ = std::move(typed_);
    id_ = id;
    ++prompts_;
    answered_ = has_steps_ = false;
  }
  typed_.clear();
  has_attachment_ = is_clients_ = expects_expansion_ = rest_is_files_ = false;
}

void PromptFinder::message(json::Value content, std::string_view id) {
  text(content.str());
  for (const json::Value part : content.items()) {
    const std::string_view type = part["type"].str("text");
    if (type == "text" || type == "input_text") {
      text(part["text"].str(part.str()));
    } else if (type != "tool_result") {
      attachment();
    }
  }
  end_message(id);
}

void PromptFinder::fill(Finding& finding) const {
  finding.turn.user = prompt_.value_or("");
  if (prompt_ && prompt_->empty()) mark_side(finding);
}

}  // namespace om::wire

#include "common/wire/prompt.h"

#include "common/base/util/own_call.h"
#include "common/base/util/strings.h"
#include "common/wire/decoder.h"
#include "common/wire/injected.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

using namespace std::string_view_literals;

// Whole parts of context: the prompt before them still stands. Those spelt out here are in no transcript, or
// are marked there.
constexpr Names kContextOpenings{claude_code_signs::kSummary,
                                 codex_signs::kInstructions,
                                 codex_signs::kEditorContext,
                                 "Another language model started to solve this problem"sv,
                                 "Base directory for this skill:"sv,
                                 "Called the Read tool with the following input:"sv,
                                 "Stop hook feedback:"sv};

// Side requests, which no transcript holds.
constexpr Names kSideOpenings{
    "[SUGGESTION MODE"sv, "CRITICAL: Respond with TEXT ONLY"sv, "The user stepped away"sv,
    "You are performing a CONTEXT CHECKPOINT COMPACTION"sv, "Your task is to create a detailed summary"sv};

constexpr std::string_view kInterjection = "The user sent a new message while you were working:";

// A prompt that the client wrote: the reply to it is no answer to a person.
bool is_written_by_client(std::string_view text) {
  return starts_with_element(text, claude_code_signs::kCommands) ||
         starts_with_any(text, claude_code_signs::kInterruptions) ||
         starts_with_any(text, openclaw_signs::kOwnPrompts) || starts_with_any(text, kSideOpenings);
}

// Empty if there is no `mark`.
std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : trim(text.substr(at + mark.size()));
}

// Context counts only at the start of a part: people do name its elements in a sentence.
bool take_context(std::string_view& text) {
  const auto takes = [&](Names names) { return take_element(text, names); };
  return takes(claude_code_signs::kContext) || takes(claude_code_signs::kNotices) ||
         takes({"local-command-caveat"}) || takes(codex_signs::kContext) || takes(codex_signs::kEndings) ||
         takes(gemini_cli_signs::kContext) || codex_signs::take_editor_context(text) ||
         openclaw_signs::take_preamble(text);
}

// Empty if all of the part is context.
std::string typed_text(std::string_view part) {
  std::string_view inner = trim(part);
  consume(inner, "<system-reminder>\n");
  if (consume(inner, kInterjection)) return std::string(trim(inner.substr(0, inner.rfind("\n\n"))));

  const std::string bare = openclaw_signs::without_internal_context(
      without_spans(part, "<system-reminder>", "</system-reminder>"));
  std::string_view text = trim(bare);
  const std::size_t whole = text.size();
  while (take_context(text)) continue;
  if (starts_with_any(text, kContextOpenings)) return {};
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
  rest_is_files_ = rest_is_files_ || start.starts_with(gemini_cli_signs::kFiles);
  if (start.empty() || rest_is_files_) return;

  const bool is_command = start.starts_with("<command-name>") || start.starts_with("<command-message>");
  if (is_command || expects_expansion_ || is_written_by_client(start)) {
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

void PromptFinder::fill(DecodeResult& finding) const {
  finding.turn.user = prompt_.value_or("");
  if (prompt_ && (prompt_->empty() || is_own_prompt(*prompt_))) mark_background(finding);
}

}  // namespace om::wire

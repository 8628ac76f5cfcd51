#include "common/wire/prompt.h"

#include "common/base/util/own_call.h"
#include "common/base/util/strings.h"
#include "common/wire/decoder.h"
#include "common/wire/injected.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

using namespace std::string_view_literals;

// A part that starts with one of these is context, and does not replace the previous prompt. The literals
// are needed only here, because transcripts leave those messages out or mark them.
constexpr Names kContextOpenings{claude_code_signs::kSummary,
                                 codex_signs::kInstructions,
                                 codex_signs::kEditorContext,
                                 "Another language model started to solve this problem"sv,
                                 "Base directory for this skill:"sv,
                                 "Called the Read tool with the following input:"sv,
                                 "Stop hook feedback:"sv};

// The openings of requests that a client makes for its own purposes. Transcripts do not record them.
constexpr Names kSideOpenings{
    "[SUGGESTION MODE"sv, "CRITICAL: Respond with TEXT ONLY"sv, "The user stepped away"sv,
    "You are performing a CONTEXT CHECKPOINT COMPACTION"sv, "Your task is to create a detailed summary"sv};

constexpr std::string_view kInterjection = "The user sent a new message while you were working:";

// Whether the client wrote the prompt, in which case the reply does not answer a person.
bool is_written_by_client(std::string_view text) {
  return starts_with_element(text, claude_code_signs::kCommands) ||
         starts_with_any(text, claude_code_signs::kInterruptions) ||
         starts_with_any(text, openclaw_signs::kOwnPrompts) || starts_with_any(text, kSideOpenings);
}

// Removes context only at the start of a part, because people also mention these elements in sentences.
bool take_context(std::string_view& text) {
  const auto takes = [&](Names names) { return take_element(text, names); };
  return takes(claude_code_signs::kContext) || takes(claude_code_signs::kNotices) ||
         takes({"local-command-caveat"}) || takes(codex_signs::kContext) || takes(codex_signs::kEndings) ||
         takes(gemini_cli_signs::kContext) || codex_signs::take_editor_context(text) ||
         openclaw_signs::take_preamble(text);
}

// Returns "" if the whole part is context.
std::string without_context(std::string_view part) {
  std::string_view inner = trim(part);
  consume(inner, "<system-reminder>\n");
  if (consume(inner, kInterjection)) return std::string(trim(inner.substr(0, inner.rfind("\n\n"))));

  const std::string bare = openclaw_signs::without_internal_context(
      without_spans(part, "<system-reminder>", "</system-reminder>"));
  std::string_view text = trim(bare);
  const std::size_t whole = text.size();
  while (take_context(text)) continue;
  if (starts_with_any(text, kContextOpenings)) return {};
  if (text.starts_with('<')) {
    if (const TypedText typed = without_client_blocks(text); typed.text.empty() && !typed.is_automatic)
      return {};
  }
  return std::string(text.size() == whole && bare.size() == part.size() ? part : text);
}

// Applies the second step of cleaning of every agent. Returns "" if a program wrote all of the text.
std::string typed_by_person(const std::string& text) {
  std::string typed(trim(text));
  const std::size_t size = typed.size();
  typed = claude_code_signs::typed_text(typed).text;
  typed = codex_signs::typed_text(typed).text;
  typed = gemini_cli_signs::typed_text(typed).text;
  typed = opencode_signs::typed_text(typed).text;
  typed = openclaw_signs::typed_text(typed).text;  // This also removes any client's leading blocks.
  return typed.size() == size ? text : typed;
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
  const std::string typed = without_context(part);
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
  } else if (const std::string words = typed_by_person(typed); words.empty()) {
    is_clients_ = true;
  } else {
    add_part(typed_, words);
  }
  expects_expansion_ = is_command;
}

void PromptFinder::end_message(std::string_view id) {
  // A picture that follows a tool call is the tool's output, and does not replace the prompt.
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

void PromptFinder::fill(DecodeResult& decoded) const {
  decoded.turn.user = prompt_.value_or("");
  if (prompt_ && (prompt_->empty() || is_own_prompt(*prompt_))) mark_background(decoded);
}

}  // namespace om::wire

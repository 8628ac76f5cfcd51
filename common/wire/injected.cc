#include "common/wire/injected.h"

#include "common/base/json/document.h"
#include "common/base/util/strings.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

// "Stop hook feedback:", "PreToolUse:Bash hook blocking error from command:" and the like.
bool is_hook_notice(std::string_view text) {
  if (text == "Operation stopped by hook" || text.starts_with("Operation stopped by hook: ")) return true;
  const std::string_view event = text_before(text, " ");
  return !event.empty() && is_upper(event.front()) &&
         starts_with_any(text.substr(event.size()),
                         {" hook feedback:\n", " operation blocked by hook:", " hook blocking error from ",
                          " hook stopped continuation: ", " hook additional context: "});
}

// Adds the `field` of each object in the JSON list that `element` holds.
void add_listed(std::string& text, std::optional<std::string_view> element, std::string_view field) {
  const json::Document list(element.value_or("[]"));
  for (const json::Value item : list.root().items()) add_paragraph(text, item[field].str());
}

// Returns what the person wrote about lines of a diff, parts of a page or passages of an earlier reply.
std::string comments_in(std::string_view preamble) {
  std::string comments;
  add_listed(comments, between(preamble, "<response-annotations>", "</response-annotations>"), "annotation");
  while (!(preamble = text_after(preamble, "\nComment:\n")).empty()) {
    const std::string_view comment = text_before(text_before(preamble, "\n## "), "\n# ");
    add_paragraph(comments, text_before(comment, "\n<in-app-browser-context"));
    preamble.remove_prefix(comment.size());
  }
  return comments;
}

}  // namespace

TypedText claude_code_signs::typed_text(std::string_view message, bool is_plan) {
  constexpr std::string_view kTranscriptNote = "read the full transcript at: ";
  if (is_plan ||
      (message.starts_with("Implement the following plan:") && contains(message, kTranscriptNote))) {
    return {std::string(text_after(message, "\nUser feedback on this plan:"))};
  }
  const bool is_unknown_command = starts_with_any(message, {"Unknown skill: ", "Unknown slash command: "}) &&
                                  !contains(text_after(message, ":"), " ");
  if (is_unknown_command || is_hook_notice(message)) return {};
  return {std::string(message)};
}

bool codex_signs::take_editor_context(std::string_view& text) {
  constexpr std::string_view kRequest = "\n## My request for Codex:";
  const std::size_t request = text.starts_with(kEditorContext) ? text.find(kRequest) : std::string_view::npos;
  if (request == std::string_view::npos) return false;
  text = trim(text.substr(request + kRequest.size()));
  return true;
}

TypedText codex_signs::typed_text(std::string_view message) {
  // Each section of the preamble has a heading that ends in a colon, or is an element. The app adds new kinds
  // often, so only that layout is checked.
  const std::string_view first_line = trim(text_before(message, "\n"));
  const bool has_preamble = (first_line.starts_with('#') && first_line.ends_with(':')) ||
                            without_client_blocks(message).text.size() < message.size();
  std::string text;
  for (const std::string_view heading : {"## My request for Codex:"sv, "## My request:"sv}) {
    const std::size_t at = message.rfind(heading);
    if (at == std::string_view::npos || (at > 0 && message[at - 1] != '\n')) continue;
    if (!has_preamble && !contains(heading, "Codex")) continue;
    text = comments_in(message.substr(0, at));
    message = trim(message.substr(at + heading.size()));
    break;
  }

  const bool is_init = message.starts_with(
      "Generate a file named AGENTS.md that serves as a contributor guide for this repository.\n");
  if (is_init || (message.starts_with("Automation: ") && contains(message, "\nAutomation ID: ")))
    return {.is_automatic = true};
  if (starts_with_element(message, {"send_user_message_question_reply"})) {
    add_listed(text, take_any_element(message)->content, "answer");
  } else if (starts_with_any(message,
                             {"PLEASE IMPLEMENT THIS PLAN:\n", "A previous agent produced the plan"})) {
    message = {};
  }
  add_paragraph(text, message);
  return {std::move(text)};
}

TypedText gemini_cli_signs::typed_text(std::string_view message) {
  std::string_view hint = message;
  const bool is_hint = consume(hint, "User steering update:") && contains(hint, "\nInternal instruction: ");
  const bool is_report = is_hint ? contains(hint, "Background execution update: <background_output>")
                                 : message.starts_with("Background execution update:\n<background_output>");
  if (is_report) return {};
  if (!is_hint) return {std::string(message)};
  hint = trim(hint.substr(0, hint.rfind("\nInternal instruction: ")));
  // Early versions put the hint in quotes. Later ones put it in an element, and escape "]" and "</".
  if (hint.size() > 1 && hint.starts_with('"')) return {std::string(hint.substr(1, hint.size() - 2))};
  hint = trim(between(hint, "<user_input>", "</user_input>").value_or(hint));
  std::string text;
  for (; !hint.empty(); hint.remove_prefix(1)) {
    const bool is_escape = hint.starts_with("\\]") || (hint.starts_with("\\/") && text.ends_with('<'));
    if (!is_escape) text += hint.front();
  }
  return {std::move(text)};
}

TypedText opencode_signs::typed_text(std::string_view message) {
  std::optional<std::string_view> arguments;
  if (message.starts_with("Please analyze this codebase and create an AGENTS.md file containing:")) {
    // The template ends with a sentence about an existing file.
    const std::string_view end = text_after(message, "\nIf there's already an AGENTS.md");
    arguments = text_after(end, "\n");
  } else if (message.starts_with("Create or update `AGENTS.md` for this repository.\n")) {
    arguments = between(message, "(honor these):", "\n## ").value_or("");
  } else if (message.starts_with("You are a code reviewer. Your job is to review code changes")) {
    arguments = between(message, "\nInput:", "\n---").value_or("");
  }
  const std::string_view typed = trim(arguments.value_or(message));
  return {std::string(typed), arguments && typed.empty()};
}

}  // namespace om::wire

#include "tools/om-parse/tool_output.h"

#include "common/base/json/document.h"
#include "common/base/text/error_lines.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

// Whether the client says that the command was not run, or was stopped, at the person's wish.
bool tells_of_refusal(std::string_view output) {
  consume(output, "Error: ");
  return starts_with_any(
      output, {"The user ", "User rejected", "User cancelled", "[Request interrupted",
               "[Operation Cancelled]", "Permission for this ", "Permission to use ", "exec command rejected",
               "aborted by user", "Tool execution aborted", "Tool execution cancelled"});
}

// Whether a client wrote this line about the command.
bool is_status_line(std::string_view line) {
  consume(line, "Error: ");
  return line == "(none)" ||
         starts_with_any(
             line, {"Exit code", "Exit Code: ", "Signal: ", "Process Group PGID: ", "Background PIDs: ",
                    "Command exited with code ", "(Command exited with code ", "[Process exited with code ",
                    "<untrusted_context>", "</untrusted_context>", "```"}) ||
         (starts_with_any(line, {"<", "Command "}) && contains(line, " with exit code "));
}

std::string without_client_text(std::string_view output) {
  // Hooks and reminders follow the output, and may quote other errors.
  for (const std::string_view added : {"<onememory", "<system-reminder>", "<hook_context>"})
    output = text_before(output, added);
  if (starts_with_any(output, {"Command: ", "Chunk ID: ", "Exit code: ", "Wall time: "})) {
    for (const std::string_view end_of_header : {"\nOutput:", "\nStdout:"}) {
      if (contains(output, end_of_header)) {
        output = text_after(output, end_of_header);
        break;
      }
    }
  }
  if (output.starts_with("Error executing tool ")) output = text_after(output, ": ");
  if (output.starts_with("Error (exit code ")) output = text_after(output, "):");
  consume(output, "<tool_use_error>");
  std::string text;
  text.reserve(output.size() + 1);
  for (std::string_view line : split(text_before(output, "</tool_use_error>"), '\n')) {
    if (!line.empty() && !is_space(line.front()) && !is_lower(line.front())) {  // Else it is not a client's.
      if (is_status_line(line)) continue;
      if (!consume(line, "Output: ")) consume(line, "Stderr: ");
    }
    if (line != "(empty)") text.append(line).push_back('\n');
  }
  return text;
}

}  // namespace

bool reports_failure(std::string_view output) {
  if (json::Document document; output.starts_with('{') && document.parse(output)) {
    return document.root()["metadata"]["exit_code"].integer().value_or(0) != 0;
  }
  // Only the header is the client's own; the command may print anything.
  for (std::string_view line : split(output.substr(0, 400), '\n')) {
    if (line.starts_with("Output:")) break;
    if (consume(line, "Exit code: ") || consume(line, "Process exited with code ")) return trim(line) != "0";
  }
  return starts_with_any(
      output,
      {"apply_patch verification failed", "failed in sandbox", "execution error", "exec command rejected",
       "patch rejected", "failed to parse function arguments", "unsupported call", "update_plan is a TODO"});
}

std::string_view branch_after(std::string_view command, std::string_view output) {
  if (!contains_any(command, {"git checkout ", "git switch ", "gh pr checkout "})) return {};
  std::string_view branch;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with("Switched to ")) branch = between(line, " branch '", "'").value_or(branch);
  }
  return branch;
}

std::string error_in(std::string_view output, const Redactor& redactor) {
  json::Document wrapped;
  if (output.starts_with('{') && wrapped.parse(output)["metadata"]) output = wrapped.root()["output"].str();
  if (tells_of_refusal(trim(output))) return {};
  std::string own = without_client_text(output);
  std::string line = error_line_in(own);
  // Redaction is slow, and om-score does it anyway. But it could not recognise a secret that was cut.
  if (line.size() < kLongestErrorLine / 2) return line;
  if (redactor.redact(own)) line = error_line_in(own);
  // The last word may be part of a secret that only the rest of the turn gives away.
  const bool may_be_cut = line.size() + sizeof(char32_t) > kLongestErrorLine;
  return may_be_cut ? line.substr(0, line.rfind(' ') + 1) + "…" : line;
}

}  // namespace om::parse

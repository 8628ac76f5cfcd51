#include "tools/om-parse/tool_output.h"

#include "common/base/json/document.h"
#include "common/base/text/error_lines.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

// The line is cut further when it is stored, after all rules of redaction have seen it.
constexpr std::size_t kLongestError = 1000;

// Whether the client says that the command was not run, or was stopped, at the person's wish.
bool tells_of_refusal(std::string_view output) {
  consume(output, "Error: ");
  return starts_with_any(output, {"The user ", "User ", "[Request interrupted", "[Operation Cancelled]",
                                  "Permission for this ", "Permission to ", "exec command rejected",
                                  "aborted by user", "Tool execution aborted", "Tool execution cancelled"});
}

// Whether a client wrote this line about the command.
bool is_status_line(std::string_view line) {
  consume(line, "Error: ");
  return line == "(none)" ||
         starts_with_any(line, {"Exit code", "Exit Code: ", "Signal: ", "Process Group PGID: ", "Background PIDs: ",
                                "Command exited with code ", "(Command exited with code ",
                                "[Process exited with code ", "<untrusted_context>", "</untrusted_context>",
                                "```"}) ||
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
  consume(output, "<tool_use_error>");
  std::string text;
  for (std::string_view line : split(text_before(output, "</tool_use_error>"), '\n')) {
    if (is_status_line(line)) continue;
    if (!consume(line, "Output: ")) consume(line, "Stderr: ");
    if (line != "(empty)") text.append(line).append("\n");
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
  return starts_with_any(output, {"apply_patch verification failed", "failed in sandbox", "execution error",
                                  "exec command rejected", "patch rejected", "failed to parse function arguments", "unsupported call",
 "update_plan is a TODO"});
}

std::string error_in(std::string_view output) {
  json::Document wrapped;
  if (output.starts_with('{') && wrapped.parse(output)["metadata"]) output = wrapped.root()["output"].str();
  if (tells_of_refusal(trim(output))) return {};
  const std::string own = without_client_text(output);
  return cut_safely(error_line_in(own), kLongestError);
}

}  // namespace om::parse

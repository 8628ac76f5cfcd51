#include "tools/om-parse/tool_calls.h"

#include "common/base/util/strings.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

bool runs_commands(std::string_view name) {
  return is_one_of(name, {"bash", "shell", "exec", "exec_command", "shell_command", "local_shell",
                          "container.exec", "powershell", "run_shell_command", "execute", "terminal"}) ||
         name.starts_with("run_terminal_c");
}

bool edits_files(std::string_view name) {
  return is_one_of(name, {"edit",
                          "multiedit",
                          "notebookedit",
                          "write",
                          "write_file",
                          "replace",
                          "strreplace",
                          "search_replace",
                          "edit_file",
                          "edit_file_v2",
                          "delete",
                          "delete_file",
                          "patch",
                          "apply_patch",
                          "applypatch",
                          "create",
                          "create_file",
                          "create_new_file",
                          "delete_path",
                          "editor",
                          "edit_existing_file",
                          "multi_edit",
                          "single_find_and_replace",
                          "str_replace",
                          "str_replace_editor",
                          "text_editor"});
}

bool writes_plan(std::string_view name) {
  return is_one_of(name, {"todowrite", "todo_write", "write_todos", "update_plan", "update_todo", "checklist",
                          "write_checklist", "todo__write", "todo__todo_write"});
}

void note_plan(Conversation& conversation, std::string_view call, json::Value input) {
  std::optional<PlanChange> change = read_plan(first_of(input, {"todos", "plan", "checklist", "content"}));
  if (!change) return;
  change->is_partial = input["merge"].is_true();
  conversation.plan(call, std::move(*change));
}

void note_patch(Conversation& conversation, std::string_view call, std::string_view patch) {
  for (std::string_view line : split(patch, '\n')) {
    if (consume(line, "*** Add File: ") || consume(line, "*** Update File: ") ||
        consume(line, "*** Delete File: ") || consume(line, "*** Move to: ")) {
      conversation.edit(call, trim(line));
    }
  }
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](char c) { return is_alnum(c) || contains("_-./:=,@%+", {&c, 1}); };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

// As a person would type it: ["bash", "-lc", "make test"] is `make test`.
std::string command_line(json::Value command) {
  if (command.size() == 3 && command[0].str().ends_with("sh") && is_one_of(command[1].str(), {"-c", "-lc"})) {
    command = command[2];
  }
  if (command.is_string()) return std::string(command.str());
  std::vector<std::string> words;
  for (const json::Value word : command.items()) words.push_back(shell_quoted(word.str()));
  return join(words, " ");
}

}  // namespace

bool is_noted_tool(std::string_view name) {
  const std::string lower = to_lower(name);
  return runs_commands(lower) || edits_files(lower) || writes_plan(lower);
}

void note_tool_call(Conversation& conversation, std::string_view call, std::string_view name,
                    json::Value input) {
  const std::string lower = to_lower(name);
  json::Document arguments;
  if (input.str().starts_with('{') && is_noted_tool(name)) input = arguments.parse(input.str());

  if (runs_commands(lower)) {
    const json::Value command = first_of(input, {"command", "cmd"});
    const std::string line = command_line(command);
    if (!line.starts_with("apply_patch")) return conversation.command(call, line);
    note_patch(conversation, call, command[1].str(line));
  } else if (edits_files(lower) && input["command"].str() != "view") {
    conversation.edit(call, first_of(input, {"file_path", "filePath", "filepath", "path", "notebook_path",
                                             "target_file", "relativeWorkspacePath"})
                                .str());
    note_patch(conversation, call, input.str(first_of(input, {"input", "patch", "patchText"}).str()));
  } else if (writes_plan(lower)) {
    note_plan(conversation, call, input);
  }
}

}  // namespace om::parse

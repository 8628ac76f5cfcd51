// The table of assistants that om-init can connect: where each keeps its settings, and in which format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/command.h"

namespace om::setup {

// The syntax of a file of MCP servers, where it differs from {"KEY": {"NAME": {"command", "args"}}}.
enum class Dialect {
  kJson,
  kGemini,    // Needs to be told which variables to pass on.
  kOpenCode,  // "command" is a list that includes the arguments.
  kToml,
  kGoose,     // YAML, with "cmd" for "command".
  kContinue,  // YAML, with a list of entries that each have a "name".
};

struct ServerSettings {
  Path file;
  Dialect dialect = Dialect::kJson;
  std::string key = "mcpServers";
  // A JSON object with the other members that a new entry needs.
  std::string members = "{}";
  // A JSON object with the members that make the client show all tools to the model, instead of hiding them
  // behind a search or a script.
  std::string show_tools = "{}";
  // The member of an entry that lists the tools which may run without asking, if there is one.
  std::string approved_tools;

  bool is_json() const { return dialect != Dialect::kToml && !is_yaml(); }
  bool is_yaml() const { return dialect == Dialect::kGoose || dialect == Dialect::kContinue; }
};

struct HookSettings {
  enum class Layout {
    kGrouped,  // Each event has a list of groups, and each group a list of "hooks".
    kFlat,     // Each event has a list of hooks, and the file has a "version".
  };

  Path file;  // Empty if the client has no hooks.
  Layout layout = Layout::kGrouped;
  Words recall_events;  // For om-grep --hook.
  Words store_events;   // For om-parse --hook.
  // For om-grep --hook too: the events after a command that may have failed, and the name of the tool that
  // runs it.
  Words failure_events;
  std::string shell_tool;
  int timeout = 10;
  std::string approval;  // What the user must do before the client runs a new or changed hook.
};

struct PluginSettings {
  Path folder;           // Empty if we have no plugin for the client.
  std::string_view api;  // The name of the file in plugins/, without ".js".
};

// One program. An assistant that is both a command and an editor's extension has several, with the same name.
struct Client {
  std::string name;  // The source of its turns.
  std::string title;
  // It is installed if one of these programs is on PATH, or one of these paths exists.
  Words programs;
  std::vector<Path> signs;

  ServerSettings servers;
  HookSettings hooks;
  PluginSettings plugin;

  // Where tools are approved in advance: a settings file like Claude Code's, or Gemini CLI's policies.
  Path permissions_file;
  Path policies_folder;

  bool is_installed() const;
  // Whether a hook or a plugin can give it memories without being asked.
  bool can_recall() const { return !hooks.file.empty() || !plugin.folder.empty(); }
};

// Their paths follow the environment variables that the clients themselves follow.
std::vector<Client> all_clients();

// The variables that move any assistant's settings or transcripts.
Words folder_variables();

}  // namespace om::setup

// The assistants that can be wired up, and what their settings hold of MCP servers and hooks.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/command.h"
#include "common/setup/install/json_text.h"

namespace om::setup {

// How an MCP server's entry is spelled.
enum class Dialect { kPlain, kTyped, kGemini, kOpenCode, kToml };

struct Client {
  std::string name;  // As its turns' source.
  std::string title;
  Words programs;           // It is installed if one of these is on PATH,
  std::vector<Path> signs;  // or one of these exists.
  Path servers_file;
  Dialect dialect = Dialect::kPlain;

  Path hooks_file;      // Empty if it has no hooks.
  Words recall_events;  // For om-grep --hook.
  Words store_events;   // For om-parse --hook.
  int hook_timeout = 10;
  std::string approval;  // What the user must do before it runs a new or changed hook.

  // Where tools are allowed to run unasked: Claude Code's settings, or Gemini CLI's folder of policies.
  Path permissions_file;
  Path policies_folder;

  bool is_installed() const;
  // The member of the settings that holds the servers.
  std::string servers_key() const { return dialect == Dialect::kOpenCode ? "mcp" : "mcpServers"; }
};

// With the paths that this environment gives them.
std::vector<Client> all_clients();

struct Server {
  std::string name;
  Words command;
  bool operator==(const Server&) const = default;
};

struct Hook {
  std::string event;
  std::string command;
  Pointer pointer;  // To its object in the file.
};

// A blank text is an empty object.
JsonText settings_in(std::string_view text);

// Both throw Error, with the line but no file, if `text` cannot be parsed.
std::vector<Server> servers_in(const Client& client, std::string_view text);
std::vector<Hook> hooks_in(const JsonText& settings);

// Where one of servers_in() is, in settings that are JSON.
Pointer entry_of(const Client& client, const JsonText& settings, const std::string& name);

// Whether Gemini CLI runs all the tools of that server unasked, also those that write.
bool is_trusted(const Client& client, std::string_view text, const std::string& name);

// The problem of such an Error, placed in `file`.
Problem in_file(const Error& error, const Path& file);

}  // namespace om::setup

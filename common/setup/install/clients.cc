#include "common/setup/install/clients.h"

#include <unistd.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/setup/install/toml_servers.h"

namespace om::setup {
namespace {

Path folder_from(const std::string& variable, const Path& otherwise) {
  const auto chosen = environment(variable);
  return chosen ? std::filesystem::absolute(expand_home(*chosen)) : otherwise;
}

bool is_there(const Path& path) { return ::access(path.c_str(), F_OK) == 0; }

// OpenCode 2 has a map of its own, whose entries win, and reads the older one too.
std::vector<Pointer> server_maps(const Client& client) {
  if (client.dialect == Dialect::kOpenCode)
    return {Pointer{client.servers_key(), "servers"}, Pointer{client.servers_key()}};
  return {Pointer{client.servers_key()}};
}

}  // namespace

bool Client::is_installed() const {
  return std::ranges::any_of(signs, is_there) ||
         std::ranges::any_of(programs,
                             [](const std::string& program) { return find_program(program).has_value(); });
}

std::vector<Client> all_clients() {
  const Path home = home_directory();
  const Path claude = folder_from("CLAUDE_CONFIG_DIR", home / ".claude");
  // Where its early versions have left this file, it reads no other.
  const Path claude_state = is_there(claude / ".config.json")
                                ? claude / ".config.json"
                                : folder_from("CLAUDE_CONFIG_DIR", home) / ".claude.json";
  const Path desktop = application_settings_directory() / "Claude";
  const Path codex = folder_from("CODEX_HOME", home / ".codex");
  const Path gemini = folder_from("GEMINI_CLI_HOME", home) / ".gemini";
  const Path opencode =
      folder_from("OPENCODE_CONFIG_DIR", folder_from("XDG_CONFIG_HOME", home / ".config") / "opencode");
  return {
      {.name = "claude_code",
       .title = "Claude Code",
       .programs = {"claude"},
       .signs = {claude, claude_state},
       .servers_file = claude_state,
       .dialect = Dialect::kTyped,
       .hooks_file = claude / "settings.json",
       .recall_events = {"SessionStart", "UserPromptSubmit"},
       .store_events = {"Stop", "SessionEnd"},
       .permissions_file = claude / "settings.json"},
      {.name = "claude_desktop",
       .title = "Claude Desktop",
       .programs = {"claude-desktop"},
       .signs = {desktop},
       .servers_file = desktop / "claude_desktop_config.json"},
      {.name = "codex",
       .title = "Codex",
       .programs = {"codex"},
       .signs = {codex},
       .servers_file = codex / "config.toml",
       .dialect = Dialect::kToml,
       .hooks_file = codex / "hooks.json",
       .recall_events = {"SessionStart", "UserPromptSubmit"},
       .store_events = {"Stop"},
       .approval = "Codex skips hooks until they are approved: start codex, type /hooks, and trust ours"},
      // No SessionStart: Gemini puts that hook's context before the first prompt, and on resuming drops the
      // two together.
      {.name = "gemini_cli",
       .title = "Gemini CLI",
       .programs = {"gemini"},
       .signs = {gemini},
       .servers_file = gemini / "settings.json",
       .dialect = Dialect::kGemini,
       .hooks_file = gemini / "settings.json",
       .recall_events = {"BeforeAgent"},
       .store_events = {"AfterAgent"},
       .hook_timeout = 10'000,  // It counts milliseconds.
       .approval = "Gemini CLI runs neither hooks nor om-mcp in a folder that it does not trust: start "
                   "gemini in each project, and trust the folder",
       .policies_folder = gemini / "policies"},
      {.name = "cursor",
       .title = "Cursor",
       .programs = {"cursor", "cursor-agent"},
       .signs = {home / ".cursor", application_settings_directory() / "Cursor"},
       .servers_file = home / ".cursor/mcp.json",
       .dialect = Dialect::kTyped},
      {.name = "opencode",
       .title = "OpenCode",
       .programs = {"opencode"},
       .signs = {opencode, folder_from("XDG_DATA_HOME", home / ".local/share") / "opencode"},
       .servers_file =
           opencode / (is_there(opencode / "opencode.jsonc") ? "opencode.jsonc" : "opencode.json"),
       .dialect = Dialect::kOpenCode},
  };
}

JsonText settings_in(std::string_view text) {
  std::string_view content = text;
  consume(content, kByteOrderMark);
  return JsonText(std::string(trim(content).empty() ? "{}\n" : text));
}

std::vector<Server> servers_in(const Client& client, std::string_view text) {
  if (client.dialect == Dialect::kToml) return toml_servers(text);
  const JsonText settings = settings_in(text);
  std::vector<Server> servers;
  for (const Pointer& map : server_maps(client)) {
    for (const auto [name, entry] : settings.at(map).members()) {
      Server& server = servers.emplace_back(Server{.name = std::string(name)});
      if (entry["command"].is_string()) server.command.emplace_back(entry["command"].str());
      for (const char* list : {"command", "args"}) {
        for (const json::Value word : entry[list].items()) server.command.emplace_back(word.str());
      }
    }
  }
  return servers;
}

Pointer entry_of(const Client& client, const JsonText& settings, const std::string& name) {
  for (Pointer entry : server_maps(client)) {
    entry.push_back(name);
    if (settings.at(entry).exists()) return entry;
  }
  throw Error("has no MCP server \"" + name + "\"");
}

std::vector<Hook> hooks_in(const JsonText& settings) {
  std::vector<Hook> hooks;
  const json::Value events = settings.at({"hooks"});
  for (const json::Member member : events.members()) {
    const std::string event(member.name);
    if (std::ranges::count(hooks, event, &Hook::event) > 0) continue;  // A name that is there twice.
    for (std::size_t group = 0; const json::Value matcher : events[event].items()) {
      for (std::size_t index = 0; const json::Value hook : matcher["hooks"].items()) {
        hooks.push_back({event,
                         std::string(hook["command"].str()),
                         {"hooks", event, std::to_string(group), "hooks", std::to_string(index++)}});
      }
      ++group;
    }
  }
  return hooks;
}

bool is_trusted(const Client& client, std::string_view text, const std::string& name) {
  return client.dialect == Dialect::kGemini &&
         settings_in(text).at({client.servers_key(), name, "trust"}).is_true();
}

Problem in_file(const Error& error, const Path& file) { return error.at(file, error.problem().line); }

}  // namespace om::setup

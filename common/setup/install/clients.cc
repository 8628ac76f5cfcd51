#include "common/setup/install/clients.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "common/base/os/files.h"
#include "common/base/os/platform.h"

namespace om::setup {
namespace {

constexpr const char* kStdio = R"({"type": "stdio"})";
constexpr const char* kLocal = R"({"type": "local"})";

Path path_from(const std::string& variable, const Path& otherwise) {
  const auto chosen = environment(variable);
  return chosen ? std::filesystem::absolute(expand_home(*chosen)) : otherwise;
}

Path config_home() { return path_from("XDG_CONFIG_HOME", home_directory() / ".config"); }
Path data_home() { return path_from("XDG_DATA_HOME", home_directory() / ".local/share"); }

bool is_there(const Path& path) { return ::access(path.c_str(), F_OK) == 0; }
Path if_there(const Path& preferred, const Path& otherwise) {
  return is_there(preferred) ? preferred : otherwise;
}

Client claude_code() {
  const Path folder = path_from("CLAUDE_CONFIG_DIR", home_directory() / ".claude");
  // Early versions wrote .config.json. Where it exists, Claude Code still reads only that.
  const Path state =
      if_there(folder / ".config.json", path_from("CLAUDE_CONFIG_DIR", home_directory()) / ".claude.json");
  return {.name = "claude_code",
          .title = "Claude Code",
          .programs = {"claude"},
          .signs = {folder, state},
          .servers = {.file = state, .members = kStdio},
          .hooks = {.file = folder / "settings.json",
                    .recall_events = {"SessionStart", "UserPromptSubmit"},
                    .store_events = {"Stop", "SessionEnd"},
                    .failure_events = {"PostToolUseFailure"},
                    .shell_tool = "Bash"},
          .permissions_file = folder / "settings.json"};
}

Client claude_desktop() {
  const Path folder = application_settings_directory() / "Claude";
  return {.name = "claude_desktop",
          .title = "Claude Desktop",
          .programs = {"claude-desktop"},
          .signs = {folder},
          .servers = {.file = folder / "claude_desktop_config.json"}};
}

Client codex() {
  const Path folder = path_from("CODEX_HOME", home_directory() / ".codex");
  return {
      .name = "codex",
      .title = "Codex",
      .programs = {"codex"},
      .signs = {folder},
      .servers = {.file = folder / "config.toml", .dialect = Dialect::kToml},
      .hooks = {
          .file = folder / "hooks.json",
          .recall_events = {"SessionStart", "UserPromptSubmit"},
          .store_events = {"Stop"},
          .failure_events = {"PostToolUse"},
          .shell_tool = "Bash",
          .approval = "Codex skips hooks until they are approved: start codex, type /hooks, and trust ours"}};
}

// Gemini CLI gets no SessionStart hook, because with one it loses the first prompt when a session is resumed.
Client gemini_cli() {
  const Path folder = path_from("GEMINI_CLI_HOME", home_directory()) / ".gemini";
  return {.name = "gemini_cli",
          .title = "Gemini CLI",
          .programs = {"gemini"},
          .signs = {folder},
          .servers = {.file = folder / "settings.json", .dialect = Dialect::kGemini},
          .hooks = {.file = folder / "settings.json",
                    .recall_events = {"BeforeAgent"},
                    .store_events = {"AfterAgent"},
                    .failure_events = {"AfterTool"},
                    .shell_tool = "run_shell_command",
                    .timeout = 10'000,  // In milliseconds.
                    .approval =
                        "Gemini CLI runs neither hooks nor om-mcp in a folder that it does not trust: start "
                        "gemini in each project, and trust the folder"},
          .policies_folder = folder / "policies"};
}

Client cursor() {
  const Path folder = home_directory() / ".cursor";
  return {.name = "cursor",
          .title = "Cursor",
          .programs = {"cursor", "cursor-agent"},
          .signs = {folder, application_settings_directory() / "Cursor"},
          .servers = {.file = folder / "mcp.json", .members = kStdio},
          .hooks = {.file = folder / "hooks.json",
                    .layout = HookSettings::Layout::kFlat,
                    .recall_events = {"sessionStart", "beforeSubmitPrompt"},
                    .store_events = {"stop"},
                    .failure_events = {"postToolUse", "postToolUseFailure"},
                    .shell_tool = "Shell"}};
}

Client opencode() {
  const Path folder = path_from("OPENCODE_CONFIG_DIR", config_home() / "opencode");
  return {.name = "opencode",
          .title = "OpenCode",
          .programs = {"opencode"},
          .signs = {folder, data_home() / "opencode"},
          .servers = {.file = if_there(folder / "opencode.jsonc", folder / "opencode.json"),
                      .dialect = Dialect::kOpenCode,
                      .key = "mcp",
                      .members = kLocal,
                      .show_tools = R"({"codemode": false})"},
          .plugin = {folder / "plugins", "opencode"}};
}

HookSettings copilot_hooks(const Path& folder) {
  return {.file = folder / "hooks/onememory.json",
          .layout = HookSettings::Layout::kFlat,
          .recall_events = {"SessionStart", "UserPromptSubmit"},
          .store_events = {"Stop"},
          .failure_events = {"PostToolUse"},
          .shell_tool = "Bash|bash|run_in_terminal"};
}

Client copilot_cli() {
  const Path folder = path_from("COPILOT_HOME", home_directory() / ".copilot");
  // om-init also creates this folder for VS Code's hooks, so those alone do not show that the CLI is there.
  std::error_code missing;
  const bool holds_only_hooks = is_there(folder / "hooks/onememory.json") &&
                                std::distance(std::filesystem::directory_iterator(folder, missing), {}) == 1;
  return {.name = "copilot_cli",
          .title = "Copilot CLI",
          .programs = {"copilot"},
          .signs = holds_only_hooks ? std::vector<Path>() : std::vector{folder},
          .servers = {.file = folder / "mcp-config.json", .members = R"({"type": "local", "tools": ["*"]})"},
          .hooks = copilot_hooks(folder)};
}

Client qwen_code() {
  const Path folder = path_from("QWEN_HOME", home_directory() / ".qwen");
  return {.name = "qwen_code",
          .title = "Qwen Code",
          .programs = {"qwen"},
          .signs = {folder},
          .servers = {.file = folder / "settings.json", .show_tools = R"({"alwaysLoadTools": true})"},
          .hooks = {.file = folder / "settings.json",
                    .recall_events = {"SessionStart", "UserPromptSubmit"},
                    .store_events = {"Stop"},
                    .failure_events = {"PostToolUse", "PostToolUseFailure"},
                    .shell_tool = "run_shell_command",
                    .timeout = 10'000},  // Every version reads a number this large as milliseconds.
          .permissions_file = folder / "settings.json"};
}

Client pi() {
  const Path folder = path_from("PI_CODING_AGENT_DIR", home_directory() / ".pi/agent");
  return {.name = "pi",
          .title = "pi",
          .programs = {"pi"},
          .signs = {folder},
          .servers = {.file = folder / "mcp.json", .show_tools = R"({"exposure": "direct"})"},
          .plugin = {folder / "extensions", "pi"}};
}

Client cline() {
  const Path folder = path_from("CLINE_DIR", home_directory() / ".cline");
  const Path data = path_from("CLINE_DATA_DIR", folder / "data");
  return {.name = "cline",
          .title = "Cline",
          .programs = {"cline"},
          .signs = {folder, data},
          .servers = {.file = path_from("CLINE_MCP_SETTINGS_PATH", data / "settings/cline_mcp_settings.json"),
                      .approved_tools = "autoApprove"},
          .plugin = {folder / "plugins", "cline"}};
}

Client kilo() {
  const Path folder = path_from("KILO_CONFIG_DIR", config_home() / "kilo");
  return {.name = "kilo",
          .title = "Kilo",
          .programs = {"kilo", "kilocode"},
          .signs = {folder, data_home() / "kilo"},
          .servers = {.file = if_there(folder / "kilo.jsonc", folder / "kilo.json"),
                      .dialect = Dialect::kOpenCode,
                      .key = "mcp",
                      .members = kLocal},
          .plugin = {folder / "plugins", "opencode"}};
}

Client droid() {
  const Path folder = path_from("FACTORY_HOME_OVERRIDE", home_directory()) / ".factory";
  return {.name = "droid",
          .title = "Factory Droid",
          .programs = {"droid"},
          .signs = {folder},
          .servers = {.file = folder / "mcp.json", .members = kStdio}};
}

// The entry goes in config.yaml if there is one. Creating that file would hide the configuration that
// Continue uses without it, so otherwise the entry gets a file of its own.
Client continue_with(Dialect dialect) {
  const Path folder = path_from("CONTINUE_GLOBAL_DIR", home_directory() / ".continue");
  const Path config = folder / "config.yaml";
  const Path own_file = folder / "mcpServers/onememory.json";
  const bool is_yaml = dialect == Dialect::kContinue;
  const bool is_in_use = is_yaml == (is_there(config) && !is_there(own_file));
  return {.name = "continue",
          .title = "Continue",
          .signs = is_in_use ? std::vector{folder} : std::vector<Path>(),
          .servers = {.file = is_yaml ? config : own_file, .dialect = dialect}};
}

// "zed" and "goose" are also the names of unrelated programs, so these two go by their folders alone.
Client zed() {
  const Path folder = (kIsMacOs ? home_directory() / ".config" : config_home()) / "zed";
  return {.name = "zed",
          .title = "Zed",
          .signs = {folder, kIsMacOs ? application_settings_directory() / "Zed" : data_home() / "zed"},
          .servers = {.file = folder / "settings.json", .key = "context_servers"}};
}

Client goose() {
  const Path root = path_from("GOOSE_PATH_ROOT", {});
  const Path folder = root.empty() ? config_home() / "goose" : root / "config";
  return {.name = "goose",
          .title = "Goose",
          .signs = {folder, root.empty() ? data_home() / "goose" : root / "data"},
          .servers = {
              .file = folder / "config.yaml",
              .dialect = Dialect::kGoose,
              .key = "extensions",
              .members =
                  R"({"type": "stdio", "enabled": true, "description": "Memory from your earlier chats"})"}};
}

Client amp() {
  const Path folder = config_home() / "amp";
  return {.name = "amp",
          .title = "Amp",
          .programs = {"amp"},
          .signs = {folder, data_home() / "amp"},
          .servers = {.file = path_from("AMP_SETTINGS_FILE",
                                        if_there(folder / "settings.jsonc", folder / "settings.json")),
                      .key = "amp.mcpServers"}};
}

struct Editor {
  const char* title;
  const char* folder;
  bool has_copilot = false;
};

constexpr std::array kEditors{
    Editor{"VS Code", "Code", true}, Editor{"VS Code Insiders", "Code - Insiders", true},
    Editor{"VSCodium", "VSCodium"}, Editor{"Cursor", "Cursor"}, Editor{"Windsurf", "Windsurf"}};

struct Extension {
  const char* name;
  const char* title;
  const char* id;
  const char* servers_file;
  const char* approved_tools;
};

constexpr std::array kExtensions{
    Extension{"cline", "Cline", "saoudrizwan.claude-dev", "cline_mcp_settings.json", "autoApprove"},
    Extension{"roo", "Roo Code", "rooveterinaryinc.roo-cline", "mcp_settings.json", "alwaysAllow"},
    Extension{"kilo", "Kilo", "kilocode.kilo-code", "mcp_settings.json", "alwaysAllow"}};

void add_clients_in(const Editor& editor, std::vector<Client>& clients) {
  const Path user = application_settings_directory() / editor.folder / "User";
  const std::string in_editor = std::string(" in ") + editor.title;
  if (editor.has_copilot) {
    clients.push_back({.name = "copilot_vscode",
                       .title = "Copilot" + in_editor,
                       .signs = {user},
                       .servers = {.file = user / "mcp.json", .key = "servers", .members = kStdio},
                       .hooks = copilot_hooks(home_directory() / ".copilot")});
  }
  for (const Extension& extension : kExtensions) {
    const Path folder = user / "globalStorage" / extension.id;
    clients.push_back({.name = extension.name,
                       .title = extension.title + in_editor,
                       .signs = {folder},
                       .servers = {.file = folder / "settings" / extension.servers_file,
                                   .approved_tools = extension.approved_tools}});
  }
}

}  // namespace

bool Client::is_installed() const {
  return std::ranges::any_of(signs, is_there) ||
         std::ranges::any_of(programs,
                             [](const std::string& program) { return find_program(program).has_value(); });
}

std::vector<Client> all_clients() {
  std::vector<Client> clients{claude_code(),
                              claude_desktop(),
                              codex(),
                              gemini_cli(),
                              cursor(),
                              opencode(),
                              copilot_cli(),
                              qwen_code(),
                              pi(),
                              cline(),
                              kilo(),
                              droid(),
                              continue_with(Dialect::kContinue),
                              continue_with(Dialect::kJson),
                              zed(),
                              goose(),
                              amp()};
  for (const Editor& editor : kEditors) add_clients_in(editor, clients);
  return clients;
}

Words folder_variables() {
  return {"CLAUDE_CONFIG_DIR",
          "CLINE_DATA_DIR",
          "CLINE_DIR",
          "CLINE_SESSION_DATA_DIR",
          "CODEX_HOME",
          "CONTINUE_GLOBAL_DIR",
          "COPILOT_HOME",
          "CURSOR_CONFIG_DIR",
          "CURSOR_DATA_DIR",
          "FACTORY_HOME_OVERRIDE",
          "GEMINI_CLI_HOME",
          "GOOSE_PATH_ROOT",
          "KILO_DB",
          "OPENCLAW_HOME",
          "OPENCLAW_PROFILE",
          "OPENCLAW_STATE_DIR",
          "OPENCODE_DB",
          "PI_CODING_AGENT_DIR",
          "PI_CODING_AGENT_SESSION_DIR",
          "QWEN_HOME",
          "QWEN_RUNTIME_DIR",
          "XDG_CONFIG_HOME",
          "XDG_DATA_HOME"};
}

}  // namespace om::setup

// The entry that runs om-mcp.
#include <fmt/core.h>

#include <utility>

#include "common/base/json/writer.h"
#include "common/setup/install/toml_servers.h"
#include "common/setup/install/yaml_servers.h"
#include "tools/om-init/permissions.h"
#include "tools/om-init/settings_editor.h"

namespace om::init {
namespace {

// Returns the members of an entry that say what to run, with their values as JSON.
std::vector<std::pair<std::string, std::string>> command_members(Dialect dialect, const Words& command) {
  json::Writer out;
  if (dialect == Dialect::kOpenCode) return {{"command", out.list(command).take()}};
  return {{"command", out.value(command.front()).take()},
          {"args", out.list(Words(command.begin() + 1, command.end())).take()}};
}

std::string server_entry(const setup::ServerSettings& format, const Words& command) {
  const json::Document members(format.members);
  json::Writer out;
  out.begin_object();
  for (const auto [name, value] : members.root().members()) out.field(name, value);
  for (const auto& [name, json] : command_members(format.dialect, command)) out.key(name).raw(json);
  return out.end_object().take();
}

// For the formats that are not JSON. Adds the server, or changes its command.
std::string with_server(const setup::ServerSettings& format, std::string_view text, const Server& server) {
  return format.is_yaml() ? with_yaml_server(format, text, server) : with_toml_server(text, server);
}

}  // namespace

void SettingsEditor::ensure_server() {
  const Server wanted{plan_.tool.config().text("mcp.name").value_or("onememory"),
                      plan_.installation.command("om-mcp")};
  std::vector<Server> servers = servers_in(client_.servers, text_);
  auto found =
      std::ranges::find_if(servers, [&](const Server& server) { return server == addition_.server; });
  if (found != servers.end()) {
    if (found->name == wanted.name) return set_server(*found, wanted);
    remove_server();
  }
  servers = servers_in(client_.servers, text_);
  found = std::ranges::find_if(
      servers, [&](const Server& server) { return plan_.installation.runs(server.command, "om-mcp"); });
  if (found != servers.end()) {
    Server corrected = *found;
    if (setup::missing_tool(found->command) == found->command.front())
      corrected.command.front() = wanted.command.front();
    return set_server(*found, corrected);
  }
  if (std::ranges::count(servers, wanted.name, &Server::name) > 0) {
    throw Error(
        fmt::format("has an MCP server \"{}\" already, which runs something else or serves another store",
                    wanted.name),
        "remove that entry, or give ours another name with mcp.name");
  }
  add_server(wanted);
}

void SettingsEditor::complete_server() {
  const std::vector<Server> servers = servers_in(client_.servers, text_);
  const auto ours = std::ranges::find_if(servers, [&](const Server& server) { return is_ours(server); });
  if (ours == servers.end()) return;
  const Config config(plan_.store().config());
  if (client_.servers.dialect == Dialect::kToml) {
    const Words variables = needed_variables(config);
    if (std::exchange(text_, with_toml_variables(text_, *ours, variables)) != text_)
      details_.push_back("+ passed on to it: " + join(variables, ", "));
  } else if (client_.servers.dialect == Dialect::kGemini) {
    // Gemini CLI hides only the variables whose names look like keys.
    for (const std::string& name : key_variables(config))
      ensure_member(*ours, {"env", name}, "\"${" + name + ":-}\"", "passed on to it: " + name);
  }
  const json::Document show_tools(client_.servers.show_tools);
  for (const auto [name, value] : show_tools.root().members())
    ensure_member(*ours, {std::string(name)}, value.dump(), "all its tools are shown to the model");
  if (const std::string& member = client_.servers.approved_tools; !member.empty())
    ensure_member(*ours, {member}, json::Writer().list(read_only_tools()).take(), std::string(kApproval));
}

void SettingsEditor::remove_trust(const Server& server) {
  if (!is_trusted(client_.servers, text_, server.name)) return;
  const Pointer entry{client_.servers.key, server.name};
  const bool is_as_written = server.command.front().starts_with('/') &&
                             setup::settings_in(text_).at(entry).size() == 3 &&
                             setup::settings_in(text_).at(below(entry, "args")).is_array();
  if (!is_ours(server) && !is_as_written) return;
  edit([&](JsonText& settings) { settings.remove(below(entry, "trust")); });
  details_.emplace_back(R"(- "trust": true, which lets the tools that write run unasked)");
}

std::optional<Server> SettingsEditor::connected_server() const {
  for (Server& server : servers_in(client_.servers, text_)) {
    if (plan_.installation.runs(server.command, "om-mcp")) return std::move(server);
  }
  return std::nullopt;
}

void SettingsEditor::warn_if_server_is_off() const {
  if (client_.servers.dialect != Dialect::kToml) return;
  for (const Server& server : servers_in(client_.servers, text_)) {
    if (plan_.installation.runs(server.command, "om-mcp") && setup::is_toml_server_off(text_, server.name))
      warn_about_setting("enabled = false", "om-mcp");
  }
}

void SettingsEditor::remove_server() {
  const bool is_there =
      addition_.server && std::ranges::any_of(servers_in(client_.servers, text_),
                                              [&](const Server& server) { return is_ours(server); });
  const std::optional<Server> ours = std::exchange(addition_.server, std::nullopt);
  if (!is_there) return;
  if (client_.servers.dialect == Dialect::kToml) {
    text_ = setup::without_toml_server(text_, ours->name);
  } else if (client_.servers.is_yaml()) {
    text_ = without_yaml_server(client_.servers, text_, ours->name);
  } else {
    edit([&](JsonText& settings) { settings.remove(entry_of(client_.servers, settings, ours->name)); });
  }
  details_.push_back(fmt::format("- MCP server \"{}\"", ours->name));
}

bool SettingsEditor::is_ours(const Server& server) const {
  const std::optional<Server>& ours = addition_.server;
  return ours && (server == *ours ||
                  (server.name == ours->name && plan_.installation.runs(server.command, "om-mcp")));
}

void SettingsEditor::ensure_member(const Server& server, const Pointer& path, const std::string& json,
                                   const std::string& detail) {
  edit([&](JsonText& settings) {
    Pointer parent = entry_of(client_.servers, settings, server.name);
    for (const std::string& name : path) {
      const bool is_last = &name == &path.back();
      if (!settings.at(below(parent, name)).exists()) {
        settings.add(parent, name, is_last ? json : "{}");
        if (is_last) details_.push_back("+ " + detail);
      } else if (!settings.at(below(parent, name)).is_object()) {
        return;
      }
      parent.push_back(name);
    }
  });
}

void SettingsEditor::add_server(const Server& server) {
  if (!client_.servers.is_json()) {
    text_ = with_server(client_.servers, text_, server);
  } else {
    edit([&](JsonText& settings) {
      ensure_container(settings, {}, client_.servers.key, "{}");
      settings.add({client_.servers.key}, server.name, server_entry(client_.servers, server.command));
    });
  }
  addition_.server = server;
  details_.push_back(fmt::format("+ MCP server \"{}\": {}", server.name, setup::shell_line(server.command)));
}

void SettingsEditor::set_server(const Server& before, const Server& after) {
  if (before == after) return;
  if (!client_.servers.is_json()) {
    text_ = with_server(client_.servers, text_, after);
  } else {
    edit([&](JsonText& settings) {
      Pointer entry = entry_of(client_.servers, settings, after.name);
      if (settings.at(below(entry, "transport")).is_object()) entry.emplace_back("transport");
      for (const auto& [name, json] : command_members(client_.servers.dialect, after.command)) {
        const json::Value value = settings.at(below(entry, name));
        if (!value.exists())
          settings.add(entry, name, json);
        else if (value.dump() != json)
          settings.replace(below(entry, name), json);
      }
    });
  }
  if (addition_.server == before) addition_.server = after;
  details_.push_back(fmt::format("~ MCP server \"{}\": {}", after.name, setup::shell_line(after.command)));
}

}  // namespace om::init

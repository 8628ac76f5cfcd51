// The entry for om-mcp.
#include <fmt/core.h>

#include <utility>

#include "common/base/json/writer.h"
#include "common/setup/install/toml_servers.h"
#include "tools/om-init/allowances.h"
#include "tools/om-init/editing.h"

namespace om::init {
namespace {

// The members that say what to run.
std::vector<std::pair<std::string, std::string>> command_members(Dialect dialect, const Words& command) {
  json::Writer out;
  if (dialect == Dialect::kOpenCode) return {{"command", out.list(command).take()}};
  return {{"command", out.value(command.front()).take()},
          {"args", out.list(Words(command.begin() + 1, command.end())).take()}};
}

std::string server_entry(Dialect dialect, const Words& command) {
  json::Writer out;
  out.begin_object();
  if (dialect == Dialect::kTyped) out.field("type", "stdio");
  if (dialect == Dialect::kOpenCode) out.field("type", "local");
  for (const auto& [name, json] : command_members(dialect, command)) out.key(name).raw(json);
  return out.end_object().take();
}

}  // namespace

void Editing::put_server() {
  const Server wanted{plan_.tool.config().text("mcp.name").value_or("onememory"),
                      plan_.installation.command("om-mcp")};
  std::vector<Server> servers = servers_in(client_, text_);
  auto found =
      std::ranges::find_if(servers, [&](const Server& server) { return server == addition_.server; });
  if (found != servers.end()) {
    if (found->name == wanted.name) return set_server(*found, wanted);
    take_server();
  }
  servers = servers_in(client_, text_);
  found = std::ranges::find_if(
      servers, [&](const Server& server) { return plan_.installation.runs(server.command, "om-mcp"); });
  if (found != servers.end()) {
    Server mended = *found;
    if (setup::missing_tool(found->command) == found->command.front())
      mended.command.front() = wanted.command.front();
    return set_server(*found, mended);
  }
  if (std::ranges::count(servers, wanted.name, &Server::name) > 0) {
    throw Error(
        fmt::format("has an MCP server \"{}\" already, which runs something else or serves another store",
                    wanted.name),
        "remove that entry, or give ours another name with mcp.name");
  }
  add_server(wanted);
}

void Editing::complete_server() {
  const std::vector<Server> servers = servers_in(client_, text_);
  const auto ours = std::ranges::find_if(servers, [&](const Server& server) { return is_ours(server); });
  if (ours == servers.end()) return;
  const Config config(plan_.store().config());
  if (client_.dialect == Dialect::kToml) {
    const Words variables = needed_variables(config);
    if (std::exchange(text_, with_toml_variables(text_, *ours, variables)) != text_)
      details_.push_back("+ passed on to it: " + join(variables, ", "));
  } else if (client_.dialect == Dialect::kOpenCode) {
    put_member(*ours, {"codemode"}, "false", "all its tools are shown to the model");
  } else if (client_.dialect == Dialect::kGemini) {
    // It passes on all variables but those that look like keys.
    for (const std::string& name : key_variables(config))
      put_member(*ours, {"env", name}, "\"${" + name + ":-}\"", "passed on to it: " + name);
  }
}

void Editing::take_trust(const Server& server) {
  if (!is_trusted(client_, text_, server.name)) return;
  const Pointer entry{client_.servers_key(), server.name};
  const bool is_as_written = server.command.front().starts_with('/') &&
                             setup::settings_in(text_).at(entry).size() == 3 &&
                             setup::settings_in(text_).at(below(entry, "args")).is_array();
  if (!is_ours(server) && !is_as_written) return;
  edit([&](JsonText& settings) { settings.remove(below(entry, "trust")); });
  details_.emplace_back(R"(- "trust": true, which lets the tools that write run unasked)");
}

std::optional<Server> Editing::wired_server() const {
  for (Server& server : servers_in(client_, text_)) {
    if (plan_.installation.runs(server.command, "om-mcp")) return std::move(server);
  }
  return std::nullopt;
}

void Editing::warn_if_server_is_off() const {
  if (client_.dialect != Dialect::kToml) return;
  for (const Server& server : servers_in(client_, text_)) {
    if (plan_.installation.runs(server.command, "om-mcp") && setup::is_toml_server_off(text_, server.name))
      warn_of_switch("enabled = false", "om-mcp");
  }
}

void Editing::take_server() {
  const bool is_there =
      addition_.server &&
      std::ranges::any_of(servers_in(client_, text_), [&](const Server& server) { return is_ours(server); });
  const std::optional<Server> ours = std::exchange(addition_.server, std::nullopt);
  if (!is_there) return;
  if (client_.dialect == Dialect::kToml) {
    text_ = setup::without_toml_server(text_, ours->name);
  } else {
    edit([&](JsonText& settings) { settings.remove(entry_of(client_, settings, ours->name)); });
  }
  details_.push_back(fmt::format("- MCP server \"{}\"", ours->name));
}

bool Editing::is_ours(const Server& server) const {
  const std::optional<Server>& ours = addition_.server;
  return ours && (server == *ours ||
                  (server.name == ours->name && plan_.installation.runs(server.command, "om-mcp")));
}

void Editing::put_member(const Server& server, const Pointer& path, const std::string& json,
                         const std::string& detail) {
  edit([&](JsonText& settings) {
    Pointer parent = entry_of(client_, settings, server.name);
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

void Editing::add_server(const Server& server) {
  if (client_.dialect == Dialect::kToml) {
    text_ = with_toml_server(text_, server);
  } else {
    edit([&](JsonText& settings) {
      provide(settings, {}, client_.servers_key(), "{}");
      settings.add({client_.servers_key()}, server.name, server_entry(client_.dialect, server.command));
    });
  }
  addition_.server = server;
  details_.push_back(fmt::format("+ MCP server \"{}\": {}", server.name, setup::shell_line(server.command)));
}

void Editing::set_server(const Server& before, const Server& after) {
  if (before == after) return;
  if (client_.dialect == Dialect::kToml) {
    text_ = with_toml_server(text_, after);
  } else {
    edit([&](JsonText& settings) {
      const Pointer entry = entry_of(client_, settings, after.name);
      for (const auto& [name, json] : command_members(client_.dialect, after.command)) {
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

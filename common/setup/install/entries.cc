#include "common/setup/install/entries.h"

#include <algorithm>

#include "common/setup/install/toml_servers.h"
#include "common/setup/install/yaml_servers.h"

namespace om::setup {
namespace {

// OpenCode 2 reads both maps, and prefers the entries under "servers".
std::vector<Pointer> server_maps(const ServerSettings& format) {
  if (format.dialect == Dialect::kOpenCode) return {Pointer{format.key, "servers"}, Pointer{format.key}};
  return {Pointer{format.key}};
}

Words command_in(json::Value entry) {
  if (entry["transport"].is_object()) entry = entry["transport"];  // Cline saves entries this way.
  Words words;
  if (entry["command"].is_string()) words.emplace_back(entry["command"].str());
  for (const char* list : {"command", "args"}) {
    for (const json::Value word : entry[list].items()) words.emplace_back(word.str());
  }
  return words;
}

}  // namespace

JsonText settings_in(std::string_view text) {
  return JsonText(is_blank_json(text) ? with_empty_object(std::string(text)) : std::string(text));
}

std::vector<Server> servers_in(const ServerSettings& format, std::string_view text) {
  if (format.is_yaml()) return yaml_servers(format, text);
  if (format.dialect == Dialect::kToml) return toml_servers(text);
  const JsonText settings = settings_in(text);
  std::vector<Server> servers;
  for (const Pointer& map : server_maps(format)) {
    for (const auto [name, entry] : settings.at(map).members())
      servers.push_back({std::string(name), command_in(entry)});
  }
  return servers;
}

Pointer entry_of(const ServerSettings& format, const JsonText& settings, const std::string& name) {
  for (Pointer entry : server_maps(format)) {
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
    if (std::ranges::count(hooks, event, &Hook::event) > 0) continue;  // A duplicate key.
    for (std::size_t position = 0; const json::Value item : events[event].items()) {
      const std::string place = std::to_string(position++);
      if (item["command"])
        hooks.push_back({event, std::string(item["command"].str()), {"hooks", event, place}});
      for (std::size_t index = 0; const json::Value hook : item["hooks"].items()) {
        hooks.push_back({event,
                         std::string(hook["command"].str()),
                         {"hooks", event, place, "hooks", std::to_string(index++)}});
      }
    }
  }
  return hooks;
}

bool is_trusted(const ServerSettings& format, std::string_view text, const std::string& name) {
  return format.dialect == Dialect::kGemini && settings_in(text).at({format.key, name, "trust"}).is_true();
}

Problem in_file(const Error& error, const Path& file) { return error.at(file, error.problem().line); }

}  // namespace om::setup

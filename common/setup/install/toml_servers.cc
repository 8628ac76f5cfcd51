#include "common/setup/install/toml_servers.h"

#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "common/base/json/writer.h"
#include "common/base/util/strings.h"

namespace om::setup {
namespace {

constexpr std::string_view kServers = "mcp_servers";
constexpr std::string_view kMark = "# Added by om-init, and taken out by om-init --undo.";

toml::table parse_toml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    // The parser's own message may quote the file, which can hold API keys.
    throw Error({.line = error.source().begin.line,
                 .cause = "invalid TOML at column " + std::to_string(error.source().begin.column)});
  }
}

// A JSON string is a valid TOML string.
std::string toml_string(std::string_view text) { return json::Writer().value(text).take(); }

std::string toml_key(std::string_view name) {
  const bool is_bare = std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; });
  return is_bare ? std::string(name) : toml_string(name);
}

std::string_view line_end_of(std::string_view text) { return contains(text, "\r\n") ? "\r\n" : "\n"; }

std::string toml_list(Words words) {
  std::ranges::transform(words, words.begin(), toml_string);
  return "[" + join(words, ", ") + "]";
}

std::string command_lines(const Server& server, std::string_view end) {
  const Words arguments(server.command.begin() + 1, server.command.end());
  return join(Words{"command = " + toml_string(server.command.front()), "args = " + toml_list(arguments), ""},
              end);
}

// Collects the line numbers (from 1) of a value, or of a table's header and contents.
void collect_lines(const toml::node& node, std::set<std::size_t>& lines) {
  const toml::table* table = node.as_table();
  if (table == nullptr || table->is_inline()) {
    for (std::size_t line = node.source().begin.line; line <= node.source().end.line; ++line)
      lines.insert(line);
    return;
  }
  lines.insert(node.source().begin.line);
  for (const auto& member : *table) collect_lines(member.second, lines);
}

// Deletes `lines`, and puts `inserted` where the first of them was.
std::string without_lines(std::string_view text, const std::set<std::size_t>& lines,
                          std::string_view inserted = "") {
  std::string kept;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (!lines.contains(number)) kept += line;
    if (!lines.empty() && number == *lines.begin()) kept += inserted;
  }
  return kept;
}

toml::table all_but(toml::table settings, const std::string& name) {
  if (toml::table* servers = settings[kServers].as_table()) {
    servers->erase(name);
    if (servers->empty()) settings.erase(kServers);
  }
  return settings;
}

// Returns `text` after checking that it differs from `before` only in the server `name`. That server must
// have `command`, or be absent if `command` is empty.
std::string checked(std::string text, const toml::table& before, const std::string& name,
                    const Words& command) {
  try {
    const std::vector<Server> servers = toml_servers(text);
    const auto found = std::ranges::find(servers, name, &Server::name);
    const bool is_as_meant =
        found == servers.end() ? command.empty() : !command.empty() && found->command == command;
    if (is_as_meant && all_but(parse_toml(text), name) == all_but(before, name)) return text;
  } catch (const Error&) {
    text.clear();
  }
  throw Error("has \"mcp_servers\" in a form that cannot be edited safely",
              "give each server a table of its own, as in [mcp_servers.NAME]");
}

}  // namespace

std::vector<Server> toml_servers(std::string_view text) {
  const toml::table settings = parse_toml(text);
  std::vector<Server> servers;
  const toml::table* table = settings[kServers].as_table();
  if (table == nullptr) return servers;
  for (const auto& member : *table) {
    const toml::node_view<const toml::node> entry(member.second);
    Server& server = servers.emplace_back(Server{.name = std::string(member.first.str())});
    if (const auto program = entry["command"].value<std::string>()) server.command.push_back(*program);
    if (const toml::array* arguments = entry["args"].as_array()) {
      for (const toml::node& word : *arguments) server.command.push_back(word.value_or(std::string()));
    }
  }
  return servers;
}

bool is_toml_server_off(std::string_view text, const std::string& name) {
  const toml::table settings = parse_toml(text);
  return !settings[kServers][name]["enabled"].value_or(true);
}

std::string with_toml_server(std::string_view text, const Server& server) {
  const toml::table before = parse_toml(text);
  const std::string_view end = line_end_of(text);
  std::string after;
  if (const auto entry = before[kServers][server.name]) {
    std::set<std::size_t> lines;
    for (const char* key : {"command", "args"}) {
      if (entry[key]) collect_lines(*entry[key].node(), lines);
    }
    after = without_lines(text, lines, command_lines(server, end));
  } else {
    const std::string header = "[" + std::string(kServers) + "." + toml_key(server.name) + "]";
    after.append(text).append(text.empty() ? "" : end);
    after += join(Words{std::string(kMark), header, command_lines(server, end)}, end);
  }
  return checked(std::move(after), before, server.name, server.command);
}

std::string with_toml_variables(std::string_view text, const Server& server, const Words& variables) {
  const toml::table before = parse_toml(text);
  const auto entry = before[kServers][server.name];
  const toml::array* known = entry["env_vars"].as_array();
  Words all;
  for (std::size_t at = 0; known != nullptr && at < known->size(); ++at) {
    const auto name = (*known)[at].value<std::string>();
    if (!name) return std::string(text);  // The user has written a form that we do not edit.
    all.push_back(*name);
  }
  const std::size_t count = all.size();
  for (const std::string& name : variables) {
    if (std::ranges::count(all, name) == 0) all.push_back(name);
  }
  if (all.size() == count) return std::string(text);

  std::set<std::size_t> lines;
  for (const char* key : {"command", "args", "env_vars"}) {
    if (entry[key]) collect_lines(*entry[key].node(), lines);
  }
  const std::string_view end = line_end_of(text);
  const std::string inserted =
      command_lines(server, end).append("env_vars = ").append(toml_list(all)).append(end);
  return checked(without_lines(text, lines, inserted), before, server.name, server.command);
}

std::string without_toml_server(std::string_view text, const std::string& name) {
  const toml::table before = parse_toml(text);
  const toml::node* entry = before[kServers][name].node();
  if (entry == nullptr) return std::string(text);
  std::set<std::size_t> lines;
  collect_lines(*entry, lines);

  const std::vector<std::string_view> all = split(text, '\n');
  const std::size_t first = *lines.begin();
  const bool is_marked = first > 1 && trim(all[first - 2]) == kMark;
  const bool is_spaced = is_marked && first > 2 && trim(all[first - 3]).empty();
  if (is_marked) lines.insert(first - 1);
  if (is_spaced) lines.insert(first - 2);
  std::string after = without_lines(text, lines);
  // No blank line before the comment means that the original file had no final line break.
  const bool was_last =
      std::ranges::count(after, '\n') + 2 == static_cast<std::ptrdiff_t>(first) && after.ends_with('\n');
  if (is_marked && !is_spaced && was_last) after.resize(after.size() - (after.ends_with("\r\n") ? 2 : 1));
  return checked(std::move(after), before, name, {});
}

}  // namespace om::setup
